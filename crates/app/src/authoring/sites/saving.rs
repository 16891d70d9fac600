//! Puts a drafted pack in the user's folder, never over another.

use std::{fs, io::ErrorKind, path::PathBuf};

use tiltyard_pack::Pack;
use tiltyard_scaffold::Plan;

use super::{NewSite, SiteSetup, consents::Consents};
use crate::{
    App, AppError,
    settings::{Settings, whole_address},
    sites::attachable_sites,
    workspace::write_whole,
};

impl App {
    /// A site that runs by itself is also attached in the settings, since the user gave its address.
    pub async fn save_site(
        &self,
        NewSite { request, toml }: &NewSite,
    ) -> Result<SiteSetup, AppError> {
        let plan = self.plan_site(request, None).await?;
        let pack = self.read_plan(&plan, toml)?;
        self.require_no_leftover(&pack)?;
        if pack.site != pack.name && pack.is_attached() {
            self.require_free_name(&pack.site)?;
        }
        // What was allowed an earlier pack of this name is not this one's.
        let mut consents = Consents::read(&self.options.data)?;
        if consents.forget(&pack.name) {
            consents.write(&self.options.data)?;
        }
        self.write_pack(&plan, toml)?;
        if pack.is_attached() {
            let Pack { site, address, .. } = pack;
            Settings::attach(&self.options.data, &site, &address)?;
            let mut settings = self.settings.lock();
            settings.saved_sites.insert(site.clone());
            settings.sites.insert(site, address);
        }
        self.follow_packs().await;
        self.sites_changed();
        self.site_setup(&plan.name)
    }

    pub(super) fn new_pack_path(&self, name: &str) -> PathBuf {
        self.containers.shelf.folder.join(name).join("pack.toml")
    }

    pub(super) fn require_free_name(&self, name: &str) -> Result<(), AppError> {
        let packs = self.containers.shelf.packs();
        let mut names = attachable_sites(&packs);
        names.extend(packs.packs.iter().map(|pack| pack.name.clone()));
        names.extend(packs.broken.iter().map(|(name, _)| name.clone()));
        names.extend(self.builtin_sites().into_iter().map(|site| site.name));
        match names.iter().any(|other| other == name) {
            true => Err(AppError::Conflict(format!(
                "there is already a site or a pack `{name}`; choose another name"
            ))),
            false => Ok(()),
        }
    }

    /// A deleted pack's lines in the settings would send this one's tasks to the old address, or
    /// have them count as clean after the reset of another application.
    pub(super) fn require_no_leftover(&self, pack: &Pack) -> Result<(), AppError> {
        let (saved, site) = (Settings::read(&self.options.data)?, &pack.site);
        let is_new = pack.is_attached() || *site == pack.name;
        let Some(old) = saved.sites.get(site).filter(|_| is_new) else { return Ok(()) };
        let suits = whole_address(old) == pack.address || !saved.resets.contains_key(site);
        if pack.is_attached() && suits {
            return Ok(());
        }
        Err(AppError::Conflict(format!(
            "`settings.toml` in the data folder still attaches an earlier `{site}`; remove it from \
             `[sites]` and `[resets]` and start Tiltyard again, or choose another name"
        )))
    }

    /// The folder is claimed first and `pack.toml` comes last, so no half of a pack is ever read.
    fn write_pack(&self, plan: &Plan, toml: &str) -> Result<(), AppError> {
        let shelf = &self.containers.shelf.folder;
        let folder = shelf.join(&plan.name);
        let unwritten =
            |error| AppError::Failed(format!("could not write {}: {error}", folder.display()));
        fs::create_dir_all(shelf).map_err(unwritten)?;
        fs::create_dir(&folder).map_err(|error| match error.kind() {
            ErrorKind::AlreadyExists => AppError::Conflict(format!(
                "{} is already there; remove it, or choose another name",
                folder.display()
            )),
            _ => unwritten(error),
        })?;
        let written = plan.write_files(&folder).map_err(unwritten);
        written
            .and_then(|()| write_whole(&self.new_pack_path(&plan.name), toml.as_bytes()))
            .inspect_err(|_| drop(fs::remove_dir_all(&folder)))
    }
}
