//! The world that the tests share, and ways into it.

use std::sync::LazyLock;

use tiltyard_admin::Admin;
use tiltyard_probe::{Visitor, World};
use tiltyard_shop::Shop;

pub static WORLD: LazyLock<World> = LazyLock::new(|| World::generate(&[&Shop, &Admin], 0));

/// The shop without a back office.
pub static STORE: LazyLock<World> = LazyLock::new(|| World::generate(&[&Shop], 0));

/// The usual user in the back office, and the usual customer in the shop, on one copy of the data.
pub fn staff_and_shopper() -> (Visitor, Visitor) {
    let (staff, mut shopper) = (WORLD.signed_in(), STORE.guest());
    shopper.db = staff.db.clone();
    shopper
        .post("/sign-in", &[("email", "nora.ellison@mail.test"), ("password", "wren-and-willow")]);
    (staff, shopper)
}

/// Applies a grid's bulk action to one record, and returns what the page then says.
pub fn bulk(staff: &Visitor, grid: &str, action: &str, id: &str) -> String {
    staff.post(grid, &[("action", action), ("ids", id)]).text()
}
