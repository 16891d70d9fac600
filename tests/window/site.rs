//! Using the site on stage. WebDriver cannot see it, so this goes by the screen.

use crate::{
    app::{ADDRESS, App, FIND},
    desktop::Area,
    process::wait_for,
};

const VIEWPORT_WIDTH: i32 = 1280;
const SCROLL_BAR_WIDTH: i32 = 24;

impl App<'_> {
    pub fn site_area(&self) -> Area {
        self.on_screen(self.see(".site-area", "").area)
    }

    /// The point is in the site's own pixels.
    pub fn click_site(&self, point: (i32, i32), times: u8) {
        self.desktop.click_at(within(self.wait_for_site(), point), times);
    }

    /// Keys can overtake a click, so this waits until the page looks different.
    pub fn click_site_and_see_it(&self, point: (i32, i32), times: u8) {
        let site = self.wait_for_site();
        let before = self.still_pixels(site);
        self.desktop.click_at(within(site, point), times);
        self.see_change("a caret or a selection", site, &before);
    }

    /// Waits until `area` no longer has the pixels `before`.
    pub fn see_change(&self, what: &str, area: Area, before: &[u8]) {
        wait_for(what, || {
            (self.desktop.pixels(area) != before).then_some(()).ok_or("no change".into())
        });
    }

    /// Clicks the one place where the page says `words`: find in page scrolls to them, and they
    /// are where the screen changes when their highlight goes.
    pub fn click_site_text(&self, words: &str) {
        let site = self.wait_for_site();
        let site = Area { width: site.width - SCROLL_BAR_WIDTH, ..site };
        self.click(".toolbar button", "Find in page");
        self.fill(FIND, words);
        let picture = |count: &str| {
            self.see(&format!("ty-find-bar output{count}"), "match");
            self.still_pixels(site)
        };
        let (x, y) = wait_for("a highlight", || {
            let lit = picture(":not([data-none])");
            self.desktop.type_text("#");
            let unlit = picture("[data-none]");
            self.desktop.press("BackSpace");
            // Pictures may still be loading, and then the page itself has changed.
            let same_page = picture(":not([data-none])") == lit;
            same_page.then_some(()).ok_or("a page that is changing")?;
            centre_of_change(&lit, &unlit, site.width)
        });
        self.desktop.press("Escape");
        self.see_count(FIND, 0);
        self.desktop.click_at((site.x + x, site.y + y), 1);
    }

    pub fn type_address(&self, address: &str) {
        self.fill(ADDRESS, address);
        self.desktop.press("Return");
    }

    #[track_caller]
    pub fn see_page(&self, title: &str) {
        self.see("ty-browser-frame:not([data-loading]) li[aria-current=true]", title);
    }

    /// The area is one flat colour until the window has put the site there.
    pub fn wait_for_site(&self) -> Area {
        wait_for("the site to be drawn", || {
            let site = self.site_area();
            let pixels = self.desktop.pixels(site);
            let is_flat = pixels.chunks(3).all(|pixel| pixel == &pixels[..3]);
            if is_flat { Err("an empty area".into()) } else { Ok(site) }
        })
    }

    pub fn still_pixels(&self, area: Area) -> Vec<u8> {
        let mut before = Vec::new();
        wait_for("the site to hold still", || {
            let now = self.desktop.pixels(area);
            if now == before {
                return Ok(now);
            }
            before = now;
            Err("movement".into())
        })
    }
}

fn within(site: Area, (x, y): (i32, i32)) -> (i32, i32) {
    let scaled = |length: i32| length * site.width / VIEWPORT_WIDTH;
    (site.x + scaled(x), site.y + scaled(y))
}

/// The median, so that a blinking caret elsewhere does not matter.
fn centre_of_change(before: &[u8], after: &[u8], width: i32) -> Result<(i32, i32), String> {
    let pairs = (0..).zip(before.chunks(3).zip(after.chunks(3)));
    let plain_to_see =
        |old: &[u8], new: &[u8]| old.iter().zip(new).any(|(a, b)| a.abs_diff(*b) > 20);
    let changed = pairs.filter(|(_, (old, new))| plain_to_see(old, new));
    let (mut xs, ys): (Vec<i32>, Vec<i32>) =
        changed.map(|(at, _)| (at % width, at / width)).unzip();
    if xs.len() < 100 {
        return Err(format!("{} changed pixels", xs.len()));
    }
    xs.sort_unstable();
    Ok((xs[xs.len() / 2], ys[ys.len() / 2]))
}
