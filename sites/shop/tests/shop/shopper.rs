//! The shop of seed 0, and ways to read its pages.

use std::sync::LazyLock;

use tiltyard_probe::{Page, Visitor, World};
use tiltyard_shop::Shop;

pub static WORLD: LazyLock<World> = LazyLock::new(|| World::generate(&[&Shop], 0));

pub const EMAIL: &str = "nora.ellison@mail.test";
pub const PASSWORD: &str = "wren-and-willow";

pub fn footprint(shopper: &Visitor) -> String {
    shopper.text("SELECT group_concat(state, '|') FROM shop_footprint")
}

pub trait ShopPage {
    /// The names on its product cards.
    fn products(&self) -> Vec<String>;

    /// Outside the header and the footer.
    fn shows(&self, text: &str) -> &Self;
}

impl ShopPage for Page {
    fn products(&self) -> Vec<String> {
        self.all("<h3>(.*?)</h3></a>")
    }

    #[track_caller]
    fn shows(&self, text: &str) -> &Self {
        self.main().assert_says(text);
        self
    }
}
