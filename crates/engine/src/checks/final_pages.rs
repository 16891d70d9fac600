//! Reads page checks at the end as WebArena does: in order, each on the page that the last one
//! went to. Other pages than the actor's open on the side, with the actor's own cookies.

use std::time::Duration;

use tiltyard_model::{Evidence, Expect, Helper, Locator, PageChoice, PageProbe, Reading, Verdict};
use tokio::time::Instant;

use super::{
    Aftermath, Readings,
    pages::{address, asks_shop, locate, probes},
    verdict_on,
};
use crate::side::SidePage;

/// WebArena reads a page this long after it has loaded. A page at rest is read sooner.
const LATE_CONTENT: Duration = Duration::from_secs(3);

type Probes<'a> = [(usize, &'a PageProbe)];

/// One reading of all the checks on the side.
#[derive(Default)]
struct Round {
    readings: Readings,
    /// The checks whose page looked as it does to a visitor who is not logged in.
    doubtful: Vec<usize>,
}

impl Aftermath<'_> {
    pub(super) async fn read_pages(&self) -> Readings {
        let all: Vec<_> = probes(self.task).collect();
        let (in_own_tab, elsewhere) = split_by_tab(&all);
        let mut readings = Readings::new();
        for &(index, probe) in in_own_tab {
            let value = locate(self.side, self.actor, probe).await;
            readings.insert(index, value.map_or_else(Reading::Failed, Reading::Located));
        }
        if !elsewhere.is_empty() {
            match self.open_as_actor().await {
                Ok(page) => {
                    readings.extend(self.read_logged_in(&page, elsewhere).await);
                    page.close().await;
                }
                Err(cause) => readings
                    .extend(elsewhere.iter().map(|(at, _)| (*at, Reading::Failed(cause.clone())))),
            }
        }
        readings
    }

    /// An error page that the actor ends on proves nothing. That is moot if any check fails.
    pub async fn distrust_error_page(&self, evidence: &mut Evidence) {
        let Some(status) = self.error_page else { return };
        let score = tiltyard_score::score(self.task, evidence, self.rules, None).await;
        if score.verdict == Verdict::Fail {
            return;
        }
        let cause = format!(
            "the last page is the site's error page ({status}), which proves nothing. Look for \
             the reason in the site's log"
        );
        let all: Vec<_> = probes(self.task).collect();
        for &(index, probe) in split_by_tab(&all).0 {
            if !asks_shop(probe) && score.checks[index].verdict == Verdict::Pass {
                evidence.readings.insert(index, Reading::Failed(cause.clone()));
            }
        }
    }

    /// Reads all again if a login turns out to have expired.
    async fn read_logged_in(&self, page: &SidePage, probes: &Probes<'_>) -> Readings {
        let Round { mut readings, doubtful } = self.read_round(page, probes).await;
        let mut renewed = false;
        for login in self.logins {
            match login.renew_if_expired(self.side, page).await {
                Ok(was_expired) => renewed |= was_expired,
                Err(cause) => {
                    readings.extend(doubtful.iter().map(|at| (*at, Reading::Failed(cause.clone()))))
                }
            }
        }
        if renewed { self.read_round(page, probes).await.readings } else { readings }
    }

    async fn read_round(&self, page: &SidePage, probes: &Probes<'_>) -> Round {
        let mut round = Round::default();
        let mut here = self.url.to_owned();
        // When the page is complete, or why there is none. `None` is the actor's own error page.
        let mut loaded = Ok(Some(Instant::now()));
        for &(index, probe) in probes {
            if probe.page != PageChoice::Last {
                let load = async {
                    let url = address(self.side, page, &probe.page, &here).await?;
                    let url = url.unwrap_or_default();
                    match page.load(&url).await {
                        Ok(()) => Ok(Some(Instant::now() + LATE_CONTENT)),
                        Err(_) if self.is_actors_error_page(&probe.page, &url) => Ok(None),
                        Err(cause) => Err(cause),
                    }
                };
                loaded = load.await;
            }
            let reading = match &loaded {
                Ok(Some(complete_at)) => self.read_complete(page, index, probe, *complete_at).await,
                Ok(None) => Reading::Located("".into()),
                Err(cause) => Reading::Failed(cause.clone()),
            };
            round.readings.insert(index, reading);
            for login in self.logins {
                round.doubtful.extend(login.looks_lost(&page.session).await.then_some(index));
            }
            here = page.url();
        }
        round
    }

    async fn read_complete(
        &self,
        page: &SidePage,
        index: usize,
        probe: &PageProbe,
        complete_at: Instant,
    ) -> Reading {
        let read = async || {
            let value = locate(self.side, &page.session, probe).await;
            page.fault().map_or(value, Err).map_or_else(Reading::Failed, Reading::Located)
        };
        let may_pass_early = probe.prepare.is_empty()
            && !matches!(probe.locator, Locator::Helper(_))
            && asks_only_for_presence(&self.task.checks[index].expect);
        while !asks_shop(probe) && Instant::now() < complete_at {
            if may_pass_early {
                let reading = read().await;
                if self.passes(index, &reading) {
                    return reading;
                }
            }
            if page.rests_until(complete_at).await {
                break;
            }
        }
        read().await
    }

    /// The helper has handed back the address that the actor chose to end on.
    fn is_actors_error_page(&self, choice: &PageChoice, url: &str) -> bool {
        matches!(choice, PageChoice::Helper(Helper::RedditPostUrl { .. }))
            && self.error_page.is_some()
            && url == self.url
    }

    fn passes(&self, index: usize, reading: &Reading) -> bool {
        verdict_on(self.task, index, reading, self.rules) == Verdict::Pass
    }

    async fn open_as_actor(&self) -> Result<SidePage, String> {
        let Self { side, task, .. } = self;
        let sites = task.sites.iter().chain(task.logins.iter().map(|login| &login.site));
        let mut urls: Vec<String> = sites.filter_map(|site| side.lease.address(site)).collect();
        urls.extend(probes(task).filter_map(|(_, probe)| match &probe.page {
            PageChoice::Url(url) => Some(url.clone()),
            _ => None,
        }));
        urls.extend(self.logins.iter().flat_map(|login| login.cookie_urls()).cloned());
        urls.push(self.url.to_owned());
        side.open(self.actor.cookies(&urls).await.map_err(|error| error.to_string())?).await
    }
}

/// Those that are read in the actor's tab, and the rest.
fn split_by_tab<'a, 'b>(all: &'a Probes<'b>) -> (&'a Probes<'b>, &'a Probes<'b>) {
    all.split_at(all.iter().take_while(|(_, probe)| probe.page == PageChoice::Last).count())
}

/// Content that comes late cannot fail such a check once it has passed.
fn asks_only_for_presence(expect: &Expect) -> bool {
    match expect {
        Expect::MustInclude(_) => true,
        Expect::Text { equals, lacks, .. } => equals.is_none() && lacks.is_empty(),
        _ => false,
    }
}
