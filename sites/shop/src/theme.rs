//! The storefront's colors and type, if a back office has chosen any.

use tiltyard_kit::record;

record! {
    pub struct Theme {
        pub id: i64,
        pub name: String,
        pub designer: String,
        pub version: String,
        pub brand: String,
        pub wash: String,
        pub link: String,
        pub warm: String,
        pub is_serif: bool,
        pub is_active: bool,
    }
}

impl Theme {
    /// For the `style` of the element that holds the storefront.
    pub fn style(&self) -> String {
        let Self { brand, wash, link, warm, .. } = self;
        let font = if self.is_serif { ";font-family:Georgia,Liberation Serif,serif" } else { "" };
        format!("--brand:#{brand};--brand-wash:#{wash};--link:#{link};--warm:#{warm}{font}")
    }
}
