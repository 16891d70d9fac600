//! Fills in one site's login form, and tells whether its login still holds.

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::{Value, json};
use tiltyard_browser::{
    Action, Session,
    action::{Chord, Place},
    driver::{Key, Modifiers, Point},
};
use tiltyard_host::{Control, LoginForm, PackLogin};
use tiltyard_model::Cookie;
use tiltyard_pack::LoginStep;
use url::Url;

use crate::{
    exchanges::same_origin,
    secrets::Secrets,
    side::{Side, SidePage, html},
};

const FOCUS_CONTROL: &str = include_str!("../../page/focus_control.js");
const LOGIN_SIGNS: &str = include_str!("../../page/login_signs.js");

/// For a pack that does not say how its site logs out.
const USUAL_LOGOUTS: [&str; 7] =
    ["logout", "log_out", "log-out", "logoff", "signout", "sign_out", "sign-out"];

/// A form that has worked in this attempt. Errors are causes, in words.
#[derive(Clone)]
pub(crate) struct SignIn {
    pub site: String,
    pub login: PackLogin,
    /// How the site's pages look while the login holds.
    usual: Signs,
    /// For each of its cookies, an address that it is sent to.
    cookie_urls: Vec<String>,
}

/// See `login_signs.js`.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Signs {
    asks_password: bool,
    offers_login: bool,
    offers_logout: bool,
}

impl SignIn {
    pub async fn first(
        page: &SidePage,
        site: &str,
        login: PackLogin,
    ) -> Result<(Self, Vec<Cookie>), String> {
        let cookie_urls = vec![login.form.page_url.clone(), login.form.confirm_url.clone()];
        let mut this = Self { site: site.to_owned(), login, usual: Signs::default(), cookie_urls };
        let cookies = this.submit(page).await?;
        this.usual = this.signs(&page.session).await.unwrap_or_default();
        if let Ok(base) = Url::parse(&this.login.form.confirm_url) {
            let urls = cookies.iter().filter_map(|cookie| base.join(&cookie.path).ok());
            this.cookie_urls.extend(urls.map(String::from));
        }
        Ok((this, cookies))
    }

    /// The cookies of another login session.
    pub async fn again(&self, side: &Side) -> Result<Vec<Cookie>, String> {
        let renew = async {
            let page = side.open(Vec::new()).await?;
            let cookies = self.submit(&page).await;
            page.close().await;
            cookies
        };
        let site = &self.site;
        let explain = |cause| format!("the login to `{site}` expired and was not renewed: {cause}");
        renew.await.map_err(explain)
    }

    /// Gives the page a new login if its own has expired, and says whether it did.
    pub async fn renew_if_expired(&self, side: &Side, page: &SidePage) -> Result<bool, String> {
        if self.holds(page).await? {
            return Ok(false);
        }
        let cookies = self.again(side).await?;
        page.session.set_cookies(&cookies).await.map_err(|error| error.to_string())?;
        Ok(true)
    }

    /// Tries the actor's own cookies on the side.
    pub async fn holds_for(&self, side: &Side, actor: &Session) -> Result<bool, String> {
        let cookies = actor.cookies(&self.cookie_urls).await.map_err(|error| error.to_string())?;
        let page = side.open(cookies).await?;
        let holds = self.holds(&page).await;
        page.close().await;
        holds
    }

    /// Opens the page that confirms the login.
    pub async fn holds(&self, page: &SidePage) -> Result<bool, String> {
        let LoginForm { confirm_url, confirm_text, .. } = &self.login.form;
        page.load(confirm_url).await?;
        let plain = |url: &str| {
            let url = Url::parse(url).map_or_else(|_| url.to_owned(), String::from);
            let url = url.split('#').next().unwrap_or_default().trim_end_matches('/');
            Vec::from_iter(percent_decode_str(url))
        };
        let stayed = plain(&page.url()) == plain(confirm_url);
        let Some(text) = confirm_text else { return Ok(stayed) };
        // A login form may remember the account's name, and so show the text.
        if !stayed && self.asks_password(&page.session).await {
            return Ok(false);
        }
        let shown = format!("document.documentElement.textContent.includes({})", json!(text));
        Ok(page.session.evaluate(&shown).await == Ok(json!(true))
            || html(&page.session).await?.contains(text))
    }

    /// A hint from the active tab, which costs the site nothing. Only [`Self::holds`] is sure.
    pub async fn looks_lost(&self, session: &Session) -> bool {
        let url = session.view().borrow().active_url();
        url.is_some_and(|url| self.serves(&url))
            && self.signs(session).await.is_some_and(|now| {
                now.asks_password
                    || now.offers_login && !self.usual.offers_login
                    || self.usual.offers_logout && !now.offers_logout
            })
    }

    pub async fn asks_password(&self, session: &Session) -> bool {
        self.signs(session).await.is_some_and(|signs| signs.asks_password)
    }

    pub fn serves(&self, url: &str) -> bool {
        same_origin(url, &self.login.form.confirm_url)
    }

    pub fn is_logout(&self, url: &str) -> bool {
        let plain = |text| percent_decode_str(text).decode_utf8_lossy().to_lowercase();
        let address = plain(url);
        self.serves(url)
            && match &self.login.logout {
                Some(part) => address.contains(&plain(part)),
                None => USUAL_LOGOUTS.iter().any(|part| address.contains(part)),
            }
    }

    pub fn cookie_urls(&self) -> &[String] {
        &self.cookie_urls
    }

    async fn signs(&self, session: &Session) -> Option<Signs> {
        let arguments = [json!(self.login.form.page_url), json!(self.login.logout)];
        let signs = call(session, LOGIN_SIGNS, "loginSigns", &arguments).await.ok()?;
        serde_json::from_value(signs).ok()
    }

    async fn submit(&self, page: &SidePage) -> Result<Vec<Cookie>, String> {
        let PackLogin { form: LoginForm { page_url, confirm_url, .. }, account, password, .. } =
            &self.login;
        let submit = async {
            page.load(page_url).await?;
            for step in self.login.steps() {
                self.take_step(page, step).await?;
            }
            if !self.holds(page).await? {
                return Err(format!(
                    "after the form was sent, {confirm_url} did not open as it does for \
                     `{account}`. Check the account and `[login]` in the site's pack, and reset \
                     the site if the password was changed"
                ));
            }
            page.cookies(&[page_url, confirm_url]).await
        };
        submit.await.map_err(|mut cause: String| {
            Secrets::of(password).scrub(&mut cause);
            cause
        })
    }

    async fn take_step(&self, page: &SidePage, step: LoginStep) -> Result<(), String> {
        let (LoginStep::Fill(control, _) | LoginStep::Click(control)) = &step;
        let (by, wanted) = match control {
            Control::Label(text) => ("label", text),
            Control::Placeholder(text) => ("placeholder", text),
            Control::Css(selector) => ("css", selector),
        };
        let arguments = [json!(by), json!(wanted), json!(matches!(step, LoginStep::Fill(..)))];
        let found = call(&page.session, FOCUS_CONTROL, "focusControl", &arguments).await?;
        if found.is_null() {
            return Err(format!(
                "{} has no `{wanted}` to fill in or press. Check that the address is the right \
                 site's, and the `[login]` in its pack",
                self.login.form.page_url
            ));
        }
        let enter = Chord { modifiers: Modifiers::default(), key: Key::Enter };
        page.act(match (step, found["x"].as_f64().zip(found["y"].as_f64())) {
            (LoginStep::Fill(_, text), _) => Action::InsertText(text),
            (LoginStep::Click(_), Some((x, y))) => Action::click(Place::Point(Point { x, y })),
            (LoginStep::Click(_), None) => Action::Press { id: None, chord: enter },
        })
        .await
    }
}

async fn call(
    session: &Session,
    source: &str,
    function: &str,
    arguments: &[Value],
) -> Result<Value, String> {
    let call = format!("(() => {{ {source}\nreturn {function}(...{}); }})()", json!(arguments));
    session.evaluate(&call).await.map_err(|error| error.to_string())
}
