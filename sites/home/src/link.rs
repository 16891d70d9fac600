//! A site that the home page leads to.

use std::sync::LazyLock;

use rusqlite::{Connection, Result};
use serde::Deserialize;
use tiltyard_kit::{Sql, record};

record! {
    #[derive(Debug, Clone)]
    pub struct Link {
        pub(crate) title: String,
        pub(crate) blurb: String,
        pub(crate) address: String,
        /// Empty if the site has no account.
        pub(crate) login: String,
        pub(crate) password: String,
    }
}

impl Link {
    /// A built-in or WebArena site is known by its `name`, and gets its title, description and
    /// usual account. Any other has its name as its title.
    pub fn new(name: &str, address: &str) -> Self {
        let known = SITES.all().find(|site| site.name == name).cloned();
        let Site { title, blurb, login, password, .. } =
            known.unwrap_or_else(|| Site { title: name.into(), ..Site::default() });
        Self { title, blurb, address: address.into(), login, password }
    }

    /// Lists this account in place of the usual one.
    pub fn account(self, login: &str, password: &str) -> Self {
        Self { login: login.into(), password: password.into(), ..self }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn login(&self) -> Option<&str> {
        Some(&*self.login).filter(|login| !login.is_empty())
    }

    /// The built-in sites that have tables in `db`.
    pub(crate) fn to_sites_in(db: &Connection) -> Result<Vec<Self>> {
        let sql = "SELECT count(*) > 0 FROM sqlite_schema WHERE name GLOB ? || '_*'";
        let mut links = Vec::new();
        for Site { name, .. } in &SITES.builtin {
            if db.value(sql, [name])? {
                links.push(Self::new(name, &format!("http://{name}.test/")));
            }
        }
        Ok(links)
    }

    pub(crate) fn save(&self, db: &Connection) -> Result<()> {
        let row = [&self.title, &self.blurb, &self.address, &self.login, &self.password];
        db.run("INSERT INTO _home_links VALUES (?, ?, ?, ?, ?)", row).map(drop)
    }

    /// Such as `localhost:7770`.
    pub(crate) fn host(&self) -> &str {
        self.address.split('/').nth(2).unwrap_or(&self.address)
    }
}

/// From a site's name and address.
impl From<(String, String)> for Link {
    fn from((name, address): (String, String)) -> Self {
        Self::new(&name, &address)
    }
}

#[derive(Deserialize)]
struct Sites {
    builtin: Vec<Site>,
    webarena: Vec<Site>,
}

impl Sites {
    fn all(&self) -> impl Iterator<Item = &Site> {
        self.builtin.iter().chain(&self.webarena)
    }
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Site {
    name: String,
    title: String,
    blurb: String,
    login: String,
    password: String,
}

static SITES: LazyLock<Sites> = LazyLock::new(|| {
    toml::from_str(include_str!("../data/sites.toml")).expect("sites.toml is well formed")
});
