//! Lets the operator look around the built-in sites, outside any attempt.

use tiltyard_host::{Showroom, World};
use tiltyard_world::all_sites;

use super::open_in_browser;
use crate::{App, AppError, threads::blocking, views::BuiltinSiteCard};

/// With its seed. There is none until a site is first opened.
pub(crate) type ShowroomSlot = tokio::sync::Mutex<Option<(u64, Showroom)>>;

impl App {
    /// All of them, whichever the open suite uses.
    pub fn builtin_sites(&self) -> Vec<BuiltinSiteCard> {
        let sites = all_sites().into_iter();
        sites
            .map(|site| BuiltinSiteCard {
                name: site.name().into(),
                address: format!("http://{}", site.host()),
            })
            .collect()
    }

    /// Shows a scratch copy of the open seed's world in the system's browser.
    pub async fn open_builtin_site(&self, name: &str) -> Result<(), AppError> {
        let (sites, seed) = (all_sites(), self.seed());
        if sites.iter().all(|site| site.name() != name) {
            return Err(AppError::NotFound(format!("there is no built-in site `{name}`")));
        }
        let mut slot = self.showroom.lock().await;
        let showroom = match slot.take().filter(|(shown, _)| *shown == seed) {
            Some((_, showroom)) => showroom,
            None => {
                let world = blocking(move || World::generate(&all_sites(), seed)).await??;
                Showroom::start(&sites, &world).await?
            }
        };
        open_in_browser(&slot.insert((seed, showroom)).1.entrance(name))
    }
}
