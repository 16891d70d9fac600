//! Drafts a pack, and starts it once to see its first page. Nothing is saved here.

use std::{collections::BTreeMap, fs, sync::Arc, time::Duration};

use reqwest::Url;
use tiltyard_container::{Progress, Replica, Reporter, secrets};
use tiltyard_host::{Gateway, Route, Upstream};
use tiltyard_pack::{Command, Pack};
use tiltyard_scaffold::{Compose, ImageFacts, Plan, Wishes, ready_text};
use tiltyard_task::reading::TextFile;

use super::{
    SiteDraft, SiteDraftRequest, SiteSource, SiteVariable,
    alone::{gateway_to, read_page},
};
use crate::{App, AppError, JobReporter, paths::pasted_path, sites::job, views::SiteAction};

/// Shorter than a pack's usual wait, since a wrong guess at the port is found out only by it.
const FIRST_PAGE_DEADLINE: Duration = Duration::from_secs(90);
const TRUE_DEADLINE: Duration = Duration::from_secs(10);

impl App {
    /// A site that does not start still gives a draft, with the `problem`.
    pub async fn draft_site(
        &self,
        request: &SiteDraftRequest,
        listener: JobReporter,
    ) -> Result<SiteDraft, AppError> {
        let name = request.name.clone();
        let report: Reporter = Arc::new(move |now| listener(&name, &job(SiteAction::Up, now)));
        let mut plan = self.plan_site(request, request.look.then_some(&report)).await?;
        for (name, value) in &plan.secrets {
            // The environment wins, but not an earlier draft, whose `.env` may have been corrected.
            let is_set = std::env::var(name).is_ok_and(|it| !it.is_empty());
            if let Some(value) = value.as_ref().filter(|_| !is_set) {
                secrets::remember(name, value);
            }
        }
        self.require_no_leftover(&self.read_plan(&plan, &plan.toml())?)?;
        let problem = match request.look {
            true => Box::pin(self.look_at(&mut plan, &report)).await.err(),
            false => None,
        };
        Ok(SiteDraft {
            path: self.new_pack_path(&plan.name).display().to_string(),
            toml: plan.toml(),
            files: plan.files.into_keys().collect(),
            variables: plan.secrets.into_keys().map(SiteVariable::named).collect(),
            problem: problem.map(|problem| problem.to_string()),
            notes: plan.notes,
            name: plan.name,
        })
    }

    /// With `pulling`, images that the engine lacks are fetched so that they can be asked.
    pub(super) async fn plan_site(
        &self,
        request: &SiteDraftRequest,
        pulling: Option<&Reporter>,
    ) -> Result<Plan, AppError> {
        let SiteDraftRequest { name, source, service, port, .. } = request;
        let name = name.trim().to_owned();
        self.require_free_name(&name)?;
        if *port == Some(0) {
            return Err(AppError::Input("a port is a number from 1 to 65535".into()));
        }
        let packs = self.containers.shelf.packs();
        let ports = packs.packs.iter().filter_map(|pack| Url::parse(&pack.address).ok()?.port());
        let wishes =
            Wishes { name, service: service.clone(), port: *port, taken_ports: ports.collect() };
        Ok(match source {
            SiteSource::Url { url } => Plan::of_url(&wishes.name, url)?,
            SiteSource::Image { image } => {
                let facts = self.image_facts(image.trim(), pulling).await;
                Plan::of_image(image.trim(), facts.as_ref(), &wishes)?
            }
            SiteSource::Compose { path, profiles } => {
                let environment = std::env::vars_os().filter_map(|(name, value)| {
                    name.into_string().ok().zip(value.into_string().ok())
                });
                let compose = Compose::read(&pasted_path(path), environment.collect(), profiles)?;
                let mut facts = BTreeMap::new();
                for image in Vec::from_iter(compose.images().map(str::to_owned)) {
                    let known = self.image_facts(&image, pulling).await;
                    facts.extend(known.map(|known| (image, known)));
                }
                compose.plan(&facts, &wishes)?
            }
        })
    }

    /// The pack that `toml` is with the plan's files, which are in a scratch folder until it is read.
    pub(super) fn read_plan(&self, plan: &Plan, toml: &str) -> Result<Pack, AppError> {
        let unwritten =
            |error| AppError::Failed(format!("could not copy the pack's files: {error}"));
        let scratch = tempfile::tempdir().map_err(unwritten)?;
        let folder = scratch.path().join(&plan.name);
        fs::create_dir(&folder).and_then(|()| plan.write_files(&folder)).map_err(unwritten)?;
        let file = TextFile::decode("pack.toml".into(), toml.as_bytes())?;
        Ok(Pack::read_as(&folder.join("pack.toml"), &file)?)
    }

    /// Without an engine or the image, a pack is still drafted, and starting it says what is wrong.
    async fn image_facts(&self, image: &str, pulling: Option<&Reporter>) -> Option<ImageFacts> {
        let is_a_name = |c: char| c.is_ascii_alphanumeric() || "._-/:@".contains(c);
        if image.is_empty() || !image.chars().all(is_a_name) {
            return None;
        }
        let docker = self.containers.pools.docker().await.ok()?;
        if let (None, Some(report)) = (docker.about_image(image).await.ok()?, pulling) {
            docker.pull_image(image, report).await.ok()?;
        }
        let about = docker.about_image(image).await.ok()??;
        Some(ImageFacts {
            ports: about.ports,
            volumes: about.volumes,
            environment: about.environment,
            command: about.command,
            is_published: about.is_published,
        })
    }

    async fn look_at(&self, plan: &mut Plan, report: &Reporter) -> Result<(), AppError> {
        if plan.containers.is_empty() {
            report(Progress { stage: "Reading its first page".into(), ..Progress::default() });
            let (_lease, gateway) = gateway_to(&plan.name, &plan.address).await?;
            return read_ready(plan, &gateway).await;
        }
        let mut pack = self.read_plan(plan, &plan.toml())?;
        (pack.ready.contains, pack.ready.deadline) = (String::new(), FIRST_PAGE_DEADLINE);
        let docker = self.containers.pools.docker().await?;
        let copy = docker.start_from_images(&Arc::new(pack), report).await?;
        for container in plan.containers.iter_mut().filter(|one| one.may_be_killed) {
            container.may_be_killed = runs_true(&copy, &container.name).await;
        }
        let read = async {
            let origin =
                Url::parse(&plan.address).map_err(|it| AppError::Failed(it.to_string()))?;
            let upstream = Upstream::Address(copy.address().to_string());
            read_ready(plan, &Gateway::start(vec![Route { origin, upstream }]).await?).await
        };
        let read = read.await;
        copy.remove().await;
        read
    }
}

async fn read_ready(plan: &mut Plan, gateway: &Gateway) -> Result<(), AppError> {
    let first = read_page(gateway, &plan.address).await.map_err(AppError::Unavailable)?;
    let second = read_page(gateway, &plan.address).await.map_err(AppError::Unavailable)?;
    let is_secret = |text: &String| {
        plan.secrets.values().flatten().any(|value| value.len() > 3 && text.contains(value))
    };
    plan.ready = ready_text(&first, &second).filter(|text| !is_secret(text));
    let unsteady = || AppError::Failed("its first page has no text that stays the same".into());
    plan.ready.as_ref().map(drop).ok_or_else(unsteady)
}

/// An image with nothing but its one program has no `true`.
async fn runs_true(copy: &Replica, container: &str) -> bool {
    let command = Command {
        container: container.to_owned(),
        arguments: vec!["true".into()],
        user: None,
        deadline: TRUE_DEADLINE,
        retry: false,
    };
    copy.exec(&command, &[], None).await.is_ok_and(|output| output.code == 0)
}
