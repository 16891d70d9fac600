//! The kinds of places in `data/categories.toml`: how they are named, searched for and generated.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use crate::terms;

pub static CATEGORIES: LazyLock<Vec<Category>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        category: Vec<Category>,
    }
    let file: File = toml::from_str(include_str!("../data/categories.toml"))
        .expect("the categories are part of the program");
    file.category
});

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Category {
    pub slug: String,
    pub name: String,
    pub plural: String,
    /// Its heading in menus, which also gives its colour.
    pub theme: String,
    /// What else people call it.
    pub aliases: Vec<String>,
    /// How many stand in each size of settlement. A fraction is the chance of one more.
    pub counts: [f64; 6],
    /// How many of those have their routes in `maps_routes`.
    pub hubs: [usize; 6],
    /// The nearest few are routed to from hubs.
    pub is_errand: bool,
    /// Its hubs are the ones with routes to errands.
    pub has_errands: bool,
    pub is_notable: bool,
    pub is_rated: bool,
    /// The kind of shape, if it takes up a whole block.
    pub grounds: Option<String>,
    pub names: Vec<String>,
    pub details: Vec<String>,
    pub operator: Option<String>,
    /// A key of `[hours]` in `data/names.toml`. Only places with hours have a phone or a website.
    pub hours: Option<String>,
    /// A pattern for the name of each chain, with any detail after a colon, and one for branches.
    pub brands: Vec<String>,
    pub branch: String,
}

impl Category {
    pub fn find(slug: &str) -> Option<&'static Self> {
        CATEGORIES.iter().find(|category| category.slug == slug)
    }

    /// The category that these search terms name.
    pub fn called(terms: &[String]) -> Option<&'static Self> {
        static NAMES: LazyLock<BTreeMap<Vec<String>, &Category>> = LazyLock::new(|| {
            let names = |it: &'static Category| {
                [&it.name, &it.plural]
                    .into_iter()
                    .chain(&it.aliases)
                    .map(move |name| (terms::terms(name), it))
            };
            CATEGORIES.iter().flat_map(names).collect()
        });
        NAMES.get(terms).copied()
    }

    /// The first word of its theme, which names a colour in the styles and the script.
    pub fn color(&self) -> String {
        self.theme.split(' ').next().unwrap_or_default().to_lowercase()
    }

    /// For a slug that the program or its tables name.
    pub fn known(slug: &str) -> &'static Self {
        Self::find(slug).unwrap_or_else(|| panic!("there is no category `{slug}`"))
    }
}
