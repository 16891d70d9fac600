//! Edits of a pack's text, which leave its comments and its order alone.

use tiltyard_pack::{Control, LoginStep, Pack, Password};
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Key, Table, Value, value};

use crate::{Confirmation, write::quoted};

#[derive(Clone)]
pub struct PackText(DocumentMut);

impl PackText {
    pub fn parse(text: &str) -> Result<Self, String> {
        text.parse().map(Self).map_err(|error| format!("it is not TOML: {}", error.message()))
    }

    /// A pack of the user's that takes the place of a shipped one, and changes nothing yet.
    pub fn extending(shipped: &Pack) -> Self {
        let Pack { name, title, description, .. } = shipped;
        let text = format!(
            "# All that is not written here is taken from the `{name}` that ships with Tiltyard.\n\
             extends = {}\ntitle = {}\ndescription = {}\n",
            quoted(name),
            quoted(title),
            quoted(description)
        );
        Self::parse(&text).expect("its values are quoted")
    }

    pub fn text(&self) -> String {
        self.0.to_string()
    }

    /// The `[login]` table alone.
    pub fn login(&self) -> String {
        let mut alone = DocumentMut::new();
        alone.extend(self.0.get("login").map(|login| ("login", login.clone())));
        alone.to_string().trim().to_owned()
    }

    /// `key` is `hosts` or `aliases`.
    pub fn add_origin(&mut self, key: &str, origin: &str) {
        let item = self.0.entry(key).or_insert(value(Array::new()));
        if let Some(single) = item.as_value().filter(|it| it.is_str()).cloned() {
            let mut list = Value::from(Array::from_iter([single.clone().decorated("", "")]));
            *list.decor_mut() = single.decor().clone();
            *item = Item::Value(list);
        }
        let Some(list) = item.as_array_mut() else { return };
        let indent = list.iter().last().and_then(|last| last.decor().prefix()?.as_str());
        let indent = indent.and_then(|before| before.rsplit_once('\n')).map(|it| it.1.to_owned());
        match indent {
            // The comment after the last item is the list's trailer, and stays on that item's line.
            Some(indent) => {
                let trailer = list.trailing().as_str().unwrap_or_default().trim_end().to_owned();
                list.push_formatted(
                    Value::from(origin).decorated(format!("{trailer}\n{indent}"), ""),
                );
                list.set_trailing("\n");
                list.set_trailing_comma(true);
            }
            None => list.push(origin),
        }
    }

    /// `is_it` picks the item.
    pub fn remove_origin(&mut self, key: &str, is_it: impl Fn(&str) -> bool) {
        let Some(item) = self.0.get_mut(key) else { return };
        if item.as_str().is_some_and(&is_it) {
            *item = value(Array::new());
        } else if let Some(list) = item.as_array_mut() {
            list.retain(|one| !one.as_str().is_some_and(&is_it));
            if let Some(first) = list.get_mut(0).filter(|it| prefix_of(it) == " ") {
                first.decor_mut().set_prefix("");
            }
        }
    }

    /// Has the account take its password from `variable`, and adds it if it is new. `pack` is what
    /// the text reads as now.
    pub fn set_account(&mut self, pack: &Pack, name: &str, variable: &str) {
        // A key of its own replaces all of the base's accounts, so those are written out first.
        let inherited = pack.accounts.iter().map(|account| {
            let mut table = Table::new();
            table["name"] = value(&account.name);
            match &account.password {
                Password::Written(password) => table["password"] = value(password),
                Password::Variable(variable) => table["password_from"] = value(variable),
            }
            table
        });
        let mut accounts = match self.0.remove("account") {
            None => inherited.collect(),
            Some(Item::Table(one)) => ArrayOfTables::from_iter([one]),
            Some(item) => item
                .into_array_of_tables()
                .unwrap_or_else(|one| one.into_table().into_iter().collect()),
        };
        let is_it = |table: &Table| table.get("name").and_then(Item::as_str) == Some(name);
        if !accounts.iter().any(is_it) {
            accounts.push(Table::from_iter([("name", name)]));
        }
        for account in accounts.iter_mut().filter(|table| is_it(table)) {
            if let Some((old, item)) = account.remove_entry("password") {
                let key = Key::new("password_from").with_leaf_decor(old.leaf_decor().clone());
                account.insert_formatted(&key, item);
            }
            set(account, "password_from", variable.into());
        }
        self.0["account"] = Item::ArrayOfTables(accounts);
    }

    pub fn set_login(&mut self, page: &str, steps: &[LoginStep], confirmation: &Confirmation) {
        let old = self.0.remove("login").and_then(|login| login.into_table().ok());
        let mut login = old.unwrap_or_default();
        let mut list = Array::new();
        for step in steps {
            list.push_formatted(Value::from(step_table(step)).decorated("\n  ", ""));
        }
        list.set_trailing("\n");
        list.set_trailing_comma(true);
        let mut confirm = InlineTable::from_iter([("page", &confirmation.page)]);
        confirm.extend(confirmation.contains.iter().map(|text| ("contains", text)));
        set(&mut login, "page", page.into());
        set(&mut login, "steps", list.into());
        set(&mut login, "confirm", confirm.into());
        if let Some(logout) = &confirmation.logout {
            set(&mut login, "logout", logout.into());
        }
        self.0["login"] = Item::Table(login);
    }
}

/// The text of `settings.toml` with the site among its `[sites]`.
pub fn with_attached(settings: &str, site: &str, address: &str) -> Result<String, String> {
    let PackText(mut settings) = PackText::parse(settings)?;
    let sites = settings.entry("sites").or_insert(toml_edit::table()).as_table_like_mut();
    sites.ok_or("`sites` is not a table")?.insert(site, value(address));
    Ok(settings.to_string())
}

fn prefix_of(value: &Value) -> &str {
    value.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default()
}

/// Keeps the comments before the key and after its value.
fn set(table: &mut Table, key: &str, mut new: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        None => table[key] = Item::Value(new),
    }
}

fn step_table(step: &LoginStep) -> InlineTable {
    let found_by = |control: &Control| {
        Value::from(InlineTable::from_iter([match control {
            Control::Label(text) => ("label", text),
            Control::Placeholder(text) => ("placeholder", text),
            Control::Css(selector) => ("css", selector),
        }]))
    };
    match step {
        LoginStep::Fill(field, text) => {
            InlineTable::from_iter([("fill", found_by(field)), ("with", text.into())])
        }
        LoginStep::Click(button) => InlineTable::from_iter([("click", found_by(button))]),
    }
}
