//! How an attempt gets logged in. Forms are described here and filled in by the engine.

use std::fmt;

use tiltyard_model::Cookie;
pub use tiltyard_pack::Control;
use tiltyard_pack::{Account, LoginStep, Pack, Password};
use url::Url;

#[derive(Debug, Clone, PartialEq)]
pub enum Access {
    /// A session that is already open.
    Cookies(Vec<Cookie>),
    Form(LoginForm),
    /// The site has no login.
    None,
}

#[derive(Clone, PartialEq)]
pub struct LoginForm {
    pub page_url: String,
    /// Each field, with what to type into it.
    pub fields: Vec<(Control, String)>,
    pub button: Control,
    /// The login worked if this page opens without a redirect, or shows `confirm_text` where
    /// that is given.
    pub confirm_url: String,
    pub confirm_text: Option<String>,
}

/// A login form, with the rest of what its pack says.
#[derive(Clone)]
pub struct PackLogin {
    /// What comes before the last form, as on a site that asks for the name first.
    pub earlier: Vec<LoginStep>,
    pub form: LoginForm,
    /// Part of the address that logs out.
    pub logout: Option<String>,
    pub account: String,
    pub password: String,
}

impl PackLogin {
    /// The login of the pack's site as it runs at `base`, for its usual account unless one is named.
    /// `None` if the site has no login. The error is the cause and the remedy.
    pub fn of_pack(pack: &Pack, base: &str, account: Option<&str>) -> Result<Option<Self>, String> {
        let name = &pack.name;
        let Some(login) = &pack.login else {
            let no_login = |_| Err(format!("the pack `{name}` has no `[login]`. Add one"));
            return account.map_or(Ok(None), no_login);
        };
        let account = find_account(pack, account)?;
        let (password, account) = (password_of(account)?, account.name.clone());
        let in_text = |text: &str| {
            // In one pass, since either value may itself look like a slot.
            let pieces = text.split("{{account}}").map(|it| it.replace("{{password}}", &password));
            pieces.collect::<Vec<_>>().join(&account)
        };
        let encoded: String = form_urlencoded::byte_serialize(account.as_bytes()).collect();
        let in_url = |url: &str| url.replace("{{account}}", &encoded.replace('+', "%20"));
        let page = |url: &str| moved(&in_url(url), &pack.address, base);
        let control = |control: &Control| match control {
            Control::Label(text) => Control::Label(in_text(text)),
            Control::Placeholder(text) => Control::Placeholder(in_text(text)),
            Control::Css(selector) => Control::Css(selector.clone()),
        };

        let steps = login.steps.iter().map(|step| match step {
            LoginStep::Fill(field, text) => LoginStep::Fill(control(field), in_text(text)),
            LoginStep::Click(button) => LoginStep::Click(control(button)),
        });
        let mut earlier: Vec<_> = steps.collect();
        let button = match earlier.pop_if(|last| matches!(last, LoginStep::Click(_))) {
            Some(LoginStep::Click(button)) => Some(button),
            _ => None,
        };
        let mut fields = Vec::new();
        while let Some(LoginStep::Fill(field, text)) =
            earlier.pop_if(|last| matches!(last, LoginStep::Fill(..)))
        {
            fields.insert(0, (field, text));
        }
        // Enter in its last field sends a form too.
        let button = button.or_else(|| Some(fields.last()?.0.clone()));
        let form = LoginForm {
            page_url: page(&login.page_url),
            button: button.ok_or_else(|| format!("the `[login]` of `{name}` has no steps"))?,
            confirm_url: page(&login.confirm_url),
            confirm_text: login.confirm_text.as_deref().map(in_text),
            fields,
        };
        let logout = login.logout.as_deref().map(in_url);
        Ok(Some(Self { earlier, form, logout, account, password }))
    }

    /// All that is to be done on the login page, in order.
    pub fn steps(&self) -> Vec<LoginStep> {
        let LoginForm { fields, button, .. } = &self.form;
        let fills = fields.iter().cloned().map(|(field, text)| LoginStep::Fill(field, text));
        let send = LoginStep::Click(button.clone());
        self.earlier.iter().cloned().chain(fills).chain([send]).collect()
    }
}

/// It leaves out the fields, which hold the password.
impl fmt::Debug for LoginForm {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut form = formatter.debug_struct("LoginForm");
        form.field("page_url", &self.page_url).field("confirm_url", &self.confirm_url);
        form.finish_non_exhaustive()
    }
}

fn find_account<'a>(pack: &'a Pack, wanted: Option<&str>) -> Result<&'a Account, String> {
    let found = pack.accounts.iter().find(|account| wanted.is_none_or(|name| name == account.name));
    found.ok_or_else(|| {
        let known: Vec<_> = pack.accounts.iter().map(|it| format!("`{}`", it.name)).collect();
        match wanted.filter(|_| !known.is_empty()) {
            Some(name) => format!(
                "the password of the account `{name}` is not known. Use {}, or add an \
                 `[[account]]` to the pack `{}`",
                known.join(" or "),
                pack.name
            ),
            None => format!("the pack `{}` has no `[[account]]`. Add one", pack.name),
        }
    })
}

fn password_of(account: &Account) -> Result<String, String> {
    match &account.password {
        Password::Written(password) => Ok(password.clone()),
        Password::Variable(variable) => {
            tiltyard_container::secrets::value(variable).ok_or_else(|| {
                let name = &account.name;
                format!("set the environment variable {variable} to the password of `{name}`")
            })
        }
    }
}

/// Where a page of the site at `from` is when the site runs at `to`.
fn moved(url: &str, from: &str, to: &str) -> String {
    let under = |from: &str, to: &str| {
        let rest = url.strip_prefix(from)?;
        (rest.is_empty() || rest.starts_with(['/', '?', '#'])).then(|| format!("{to}{rest}"))
    };
    let origin = |base| Some(Url::parse(base).ok()?.origin().ascii_serialization());
    under(from, to).or_else(|| under(&origin(from)?, &origin(to)?)).unwrap_or_else(|| url.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pack(accounts: &[(&str, Password)], steps: Vec<LoginStep>) -> Pack {
        let shipped = tiltyard_pack::Packs::shipped().get("shopping_admin").unwrap();
        let mut pack = Pack::clone(shipped);
        let accounts = accounts.iter().cloned();
        pack.accounts =
            accounts.map(|(name, password)| Account { name: name.into(), password }).collect();
        let login = pack.login.as_mut().unwrap();
        login.confirm_url = format!("{}/user/{{{{account}}}}", pack.address);
        login.steps = steps;
        pack
    }

    fn fill(label: &str, text: &str) -> LoginStep {
        LoginStep::Fill(Control::Label(label.into()), text.into())
    }

    fn click(label: &str) -> LoginStep {
        LoginStep::Click(Control::Label(label.into()))
    }

    #[test]
    fn names_and_passwords_stay_text() {
        let (name, password) = ("Ann & {{password}}", "{{account}}#1");
        let steps = vec![fill("Name", "{{account}}"), click("Next"), fill("Pin", "{{password}}")];
        let pack = pack(&[(name, Password::Written(password.into()))], steps);
        let login = PackLogin::of_pack(&pack, "http://far:1/back", None).unwrap().unwrap();
        let steps = [fill("Name", name), click("Next"), fill("Pin", password), click("Pin")];
        assert_eq!(login.steps(), steps);
        let form = login.form;
        assert_eq!(form.confirm_url, "http://far:1/back/user/Ann%20%26%20%7B%7Bpassword%7D%7D");
        assert!(!format!("{form:?}").contains("#1"));
    }

    #[test]
    fn a_password_that_is_not_known_is_explained() {
        let accounts = [("Ann", Password::Variable("TILTYARD_TEST_UNSET".into()))];
        let pack = pack(&accounts, vec![click("Go")]);
        let refusal = |account| PackLogin::of_pack(&pack, &pack.address, account).err().unwrap();
        assert!(refusal(None).contains("variable TILTYARD_TEST_UNSET to the password of `Ann`"));
        assert!(refusal(Some("Zed")).contains("`Zed` is not known. Use `Ann`"));
    }

    #[test]
    fn pages_move_with_their_site() {
        for (url, there) in [
            ("http://localhost:80/admin", "https://far/back"),
            ("http://localhost:80/admin/in?x=1", "https://far/back/in?x=1"),
            ("http://other/admin", "http://other/admin"),
        ] {
            assert_eq!(moved(url, "http://localhost:80/admin", "https://far/back"), there);
        }
        let beside = moved("http://localhost:7/admins", "http://localhost:7/admin", "http://far/b");
        assert_eq!(beside, "http://far/admins");
    }
}
