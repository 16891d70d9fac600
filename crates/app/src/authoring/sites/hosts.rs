//! Declaring a host in a pack, and allowing it.

use parking_lot::Mutex;
use reqwest::Url;
use tiltyard_host::Reach;
use tiltyard_pack::{Pack, parse_origin};

use super::{HostAccess, HostChoice, SiteHost, SiteSetup, consents::Consents};
use crate::{App, AppError};

pub(super) fn of(pack: &Pack, consents: &Consents) -> Vec<SiteHost> {
    let hosts = pack.hosts();
    let outside = hosts.outside.iter().map(written).map(|origin| {
        let access = match consents.reach(&pack.name, &origin) {
            Some(Reach::Internet) => HostAccess::Internet,
            Some(Reach::Nearby) => HostAccess::Nearby,
            None => HostAccess::Refused,
        };
        SiteHost { origin, access }
    });
    let alias = |url| SiteHost { origin: written(url), access: HostAccess::Alias };
    outside.chain(hosts.aliases.iter().map(alias)).collect()
}

impl App {
    /// It holds from the next attempt on.
    pub async fn choose_host(
        &self,
        name: &str,
        choice: &HostChoice,
    ) -> Result<SiteSetup, AppError> {
        self.write_host(name, choice)?;
        self.follow_packs().await;
        self.sites_changed();
        self.site_setup(name)
    }

    fn write_host(&self, name: &str, choice: &HostChoice) -> Result<(), AppError> {
        static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
        let url = parse_origin(&choice.origin).ok_or_else(|| {
            AppError::Input("give one host with its scheme, such as https://cdn.example.com".into())
        })?;
        let (origin, reach) = (written(&url), reach_for(&url, choice.access)?);
        let _turn = ONE_AT_A_TIME.lock();
        let mut consents = Consents::read(&self.options.data)?;
        let hosts = self.containers.shelf.packs().get(name)?.hosts();
        let wanted = choice.access.map(|access| access == HostAccess::Alias);
        let lists = [("hosts", false, hosts.outside), ("aliases", true, hosts.aliases)];
        let is_due = |(_, is_alias, list): &&(_, bool, Vec<Url>)| {
            list.contains(&url) != (wanted == Some(*is_alias))
        };
        let due = Vec::from_iter(lists.iter().filter(is_due));
        if !due.is_empty() {
            let mut file = self.pack_file(name, choice.extend)?;
            for (key, _, list) in due {
                match list.contains(&url) {
                    true => {
                        file.text.remove_origin(key, |it| parse_origin(it) == Some(url.clone()))
                    }
                    false => file.text.add_origin(key, &origin),
                }
            }
            file.save()?;
        }
        if consents.reach(name, &origin) == reach {
            return Ok(());
        }
        consents.set(name, &origin, reach);
        consents.write(&self.options.data)
    }
}

fn reach_for(url: &Url, access: Option<HostAccess>) -> Result<Option<Reach>, AppError> {
    let reach = match access {
        Some(HostAccess::Internet) => Reach::Internet,
        Some(HostAccess::Nearby) => Reach::Nearby,
        _ => return Ok(None),
    };
    let origin = written(url);
    match Reach::needed_for(url) {
        Ok(needed) if needed <= reach => Ok(Some(reach)),
        Ok(_) => Err(AppError::Input(format!(
            "{origin} is on this machine or a private network. To let the site's pages and every \
             agent on them reach it, allow it as nearby (`--nearby`)"
        ))),
        Err(why) => Err(AppError::Input(format!("{origin} is closed to sites, since {why}"))),
    }
}

pub(super) fn written(url: &Url) -> String {
    url.origin().ascii_serialization()
}
