//! The storefront's themes, and a preview of each.

use askama::Template;
use tiltyard_kit::{Flash, Reply, Sql, Visit};
use tiltyard_shop::catalog::{Category, ON_OFFER, Product};
use tiltyard_shop::theme::Theme;

use super::{in_path, page};

pub fn list(visit: &Visit) -> Reply {
    page(visit, "Themes", &List { themes: visit.db.all("shop_themes ORDER BY name", [])? })
}

/// Also receives the button that applies the theme.
pub fn preview(visit: &Visit) -> Reply {
    let (db, theme) = (visit.db, in_path::<Theme>(visit, "shop_themes")?);
    if visit.request.is_post {
        db.run("UPDATE shop_themes SET is_active = (id = ?)", [theme.id])?;
        return visit
            .redirect_with("/themes", Flash::done(format!("The store now uses {}.", theme.name)));
    }
    let preview = Preview {
        departments: db.all("shop_categories WHERE depth = 1", [])?,
        products: db.all(&format!("{ON_OFFER} ORDER BY popularity DESC LIMIT 5"), [])?,
        theme,
    };
    page(visit, &format!("Preview of {}", preview.theme.name), &preview)
}

#[derive(Template)]
#[template(path = "themes.html")]
struct List {
    themes: Vec<Theme>,
}

#[derive(Template)]
#[template(path = "theme.html")]
struct Preview {
    theme: Theme,
    departments: Vec<Category>,
    products: Vec<Product>,
}
