//! Taking the pictures of the README and the docs, when scripts/screenshots asks for them.

use std::{env, path::PathBuf};

use crate::{app::App, process::output_of};

/// Where they go, if they are wanted.
pub fn folder() -> Option<PathBuf> {
    env::var_os("TILTYARD_SCREENSHOTS").map(PathBuf::from)
}

impl App<'_> {
    pub fn picture(&self, name: &str) {
        self.picture_down_to(name, "ty-app-shell");
    }

    /// Leaves out what is below the last match of `selector`.
    pub fn picture_down_to(&self, name: &str, selector: &str) {
        let Some(folder) = folder() else { return };
        let page = self.on_screen(self.see("ty-app-shell", "").area);
        self.still_pixels(page);
        let last = self.all(selector).pop().unwrap().area;
        let height = page.height.min(last.y + last.height);
        let crop = format!("{}x{height}+{}+{}", page.width, page.x, page.y);
        let mut import = self.desktop.command("import");
        import.args(["-silent", "-window", "root", "-crop", &crop, "+repage", "-strip"]);
        import.args(["+dither", "-colors", "255"]);
        output_of(import.arg(format!("PNG8:{}/{name}.png", folder.display())));
    }
}
