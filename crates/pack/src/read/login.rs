//! A pack's accounts, and the steps that log in to one.

use tiltyard_task::reading::{Field, Table};

use super::{Scope, values};
use crate::{Account, Control, Login, LoginStep, Password, is_withheld};

impl Scope<'_> {
    pub(super) fn logins(&self, pack: &Table) -> (Vec<Account>, Option<Login>) {
        let mut names = Vec::new();
        let accounts = pack.several("account", |one| account(&one.table()?, &mut names));
        let login = pack.optional("login", |login| self.login(&login.table()?));
        match (pack.get("account"), pack.get("login")) {
            (Some(alone), None) => alone.refuse("needs a `[login]` that says how to log in"),
            (None, Some(alone)) => alone.refuse("needs an `[[account]]` to log in to"),
            _ => Some(()),
        };
        (accounts, login)
    }

    fn login(&self, table: &Table) -> Option<Login> {
        let page_url = table.required("page", |page| self.address.page(page, &["account"]));
        let steps = table.required("steps", |all| all.several(|one| self.step(&one.table()?)));
        let confirm = table.required("confirm", |confirm| self.confirmation(&confirm.table()?));
        let logout = table.optional("logout", Field::filled_text);
        table.refuse_unknown_keys();
        let (confirm_url, confirm_text) = confirm?;
        Some(Login { page_url: page_url?, steps: steps?, confirm_url, confirm_text, logout })
    }

    fn step(&self, table: &Table) -> Option<LoginStep> {
        let (verb, target) = table.one_of(&["fill", "click"])?;
        let step = if verb == "fill" {
            let slots = ["account", "password"];
            let text = table.required("with", |text| self.address.with_slots(text, &slots));
            control(&target).zip(text).map(|(control, text)| LoginStep::Fill(control, text))
        } else {
            control(&target).map(LoginStep::Click)
        };
        table.refuse_unknown_keys();
        step
    }

    fn confirmation(&self, table: &Table) -> Option<(String, Option<String>)> {
        let url = table.required("page", |page| self.address.page(page, &["account"]));
        let text = table.optional("contains", |text| {
            text.filled_text().and_then(|_| self.address.with_slots(text, &["account"]))
        });
        table.refuse_unknown_keys();
        Some((url?, text))
    }
}

fn account(table: &Table, names: &mut Vec<String>) -> Option<Account> {
    let name = table.required("name", |name| values::unique(name, name.filled_text()?, names));
    let password =
        table.one_of(&["password", "password_from"]).and_then(|(key, field)| match key {
            "password" => field.text().map(Password::Written),
            _ => match values::variable(&field)? {
                name if is_withheld(&name) && name.to_uppercase().ends_with("_KEY") => {
                    field.refuse("is a model's key, which no pack may have")
                }
                name => Some(Password::Variable(name)),
            },
        });
    table.refuse_unknown_keys();
    Some(Account { name: name?, password: password? })
}

fn control(field: &Field) -> Option<Control> {
    if !field.value.is_object() {
        return field
            .must_be("`{ label = \"…\" }`, `{ placeholder = \"…\" }` or `{ css = \"…\" }`");
    }
    let table = field.table()?;
    let (way, text) = table.one_of(&["label", "placeholder", "css"])?;
    table.refuse_unknown_keys();
    text.filled_text().map(match way {
        "label" => Control::Label,
        "placeholder" => Control::Placeholder,
        _ => Control::Css,
    })
}
