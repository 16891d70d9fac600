//! Offers from what the author points at: an element, selected text or the address.

use serde_json::Value;
use tiltyard_browser::Picked;
use tiltyard_model::{Observation, Observe, PageChoice};
use tiltyard_suggest::{
    Offer, address, answer,
    page::PageCheck,
    steps::{steps_of, target_offer},
};

use super::{Present, Take, TakePicking, TakeView};
use crate::{
    App, AppError,
    authoring::{Proposal, ProposalSource},
};

/// The latest, of whichever sort.
#[derive(Default)]
pub(super) struct Picks {
    offers: Vec<(ProposalSource, Offer)>,
    pub problem: Option<String>,
    /// Counts them, so that each has keys of its own and a slow one cannot replace a later one.
    serial: u64,
    /// The step that a pick is for.
    step: Option<usize>,
}

impl Picks {
    /// Those that the template does not have yet.
    pub fn proposals(&self, template: &Value) -> Vec<Proposal> {
        let proposal = |(source, offer): &(ProposalSource, Offer)| {
            let Offer { name, words, detail, recommended, addition } = offer.clone();
            let edits = Some(addition.edits(template)).filter(|edits| !edits.is_empty())?;
            let key = format!("picked-{}-{name}", self.serial);
            Some(Proposal { key, source: *source, words, detail, recommended, edits })
        };
        self.offers.iter().filter_map(proposal).collect()
    }

    fn set(&mut self, source: ProposalSource, offers: Vec<Offer>) {
        self.offers = offers.into_iter().map(|offer| (source, offer)).collect();
        (self.problem, self.serial) = (None, self.serial + 1);
    }

    fn clear(&mut self) {
        self.set(ProposalSource::Element, Vec::new());
    }
}

impl App {
    pub async fn set_picking(
        &self,
        draft: &str,
        TakePicking { on, step }: TakePicking,
    ) -> Result<TakeView, AppError> {
        let take = self.take_in_hand(draft)?;
        let intent = self.present_draft(&take).await?.task.intent.clone();
        if on {
            let picks = &mut take.state.lock().picks;
            picks.clear();
            picks.step = step;
        }
        take.insight.session()?.set_picking(on.then_some(&intent)).await;
        self.view_take(&take).await
    }

    /// Offers the text that is selected in the page as the answer.
    pub async fn offer_selection(&self, draft: &str) -> Result<TakeView, AppError> {
        let take = self.take_in_hand(draft)?;
        let lines = take.insight.session()?.selection().await.map_err(AppError::Conflict)?;
        let (page, now) = (take.observe().await?, self.present_draft(&take).await?);
        let offers = now.with(&take, |backdrop| answer::offers(&lines, &page.nodes, backdrop));
        self.show_offers(&take, ProposalSource::Selection, offers).await
    }

    pub async fn offer_address(&self, draft: &str) -> Result<TakeView, AppError> {
        let take = self.take_in_hand(draft)?;
        let now = self.present_draft(&take).await?;
        let offers = now.with(&take, |backdrop| address::offers(&take.url(), backdrop));
        self.show_offers(&take, ProposalSource::Address, offers).await
    }

    /// It also ends picking.
    pub async fn dismiss_offers(&self, draft: &str) -> Result<Option<TakeView>, AppError> {
        if let Some(take) = self.take(draft) {
            take.state.lock().picks.clear();
            if let Ok(session) = take.insight.session() {
                session.set_picking(None).await;
            }
            self.authoring.tell();
        }
        self.take_view(draft).await
    }

    async fn show_offers(
        &self,
        take: &Take,
        source: ProposalSource,
        offers: Result<Vec<Offer>, String>,
    ) -> Result<TakeView, AppError> {
        take.state.lock().picks.set(source, offers.map_err(AppError::Input)?);
        self.authoring.tell();
        self.view_take(take).await
    }

    pub(super) async fn follow_picks(&self, take: &Take) {
        let watches = take.insight.session().map(|session| (session.picking(), session.picked()));
        let Ok((mut picking, mut picked)) = watches else { return };
        loop {
            tokio::select! {
                Ok(()) = picking.changed() => {}
                Ok(()) = picked.changed() => {
                    let Some(pick) = picked.borrow_and_update().clone() else { continue };
                    self.hear_pick(take, &pick).await;
                }
                else => return,
            }
            self.authoring.tell();
        }
    }

    async fn hear_pick(&self, take: &Take, pick: &Picked) {
        let (serial, step) = {
            let picks = &take.state.lock().picks;
            (picks.serial, picks.step)
        };
        let offers = async {
            let page = take.observe().await.map_err(|error| error.to_string())?;
            let now = self.present_draft(take).await.map_err(|error| error.to_string())?;
            let Some(index) = step else {
                return Ok(element_offers(take, pick, &page, &now).await);
            };
            let step = steps_of(&now.template).get(index).ok_or("That step is gone.")?;
            let target = (&page.nodes[..], pick.node);
            Ok(vec![now.with(take, |backdrop| target_offer((index, step), target, backdrop))])
        };
        let offers = offers.await.unwrap_or_else(|problem: String| vec![Err(problem)]);
        let picks = &mut take.state.lock().picks;
        if picks.serial == serial {
            picks.set(ProposalSource::Element, offers.iter().flatten().cloned().collect());
            picks.problem = offers.into_iter().find_map(Result::err);
        }
    }
}

impl Take {
    async fn observe(&self) -> Result<Observation, AppError> {
        Ok(self.insight.session()?.observe(Observe::TREE).await?)
    }
}

/// The page check may fail where the text can still be the answer.
async fn element_offers(
    take: &Take,
    pick: &Picked,
    page: &Observation,
    now: &Present,
) -> Vec<Result<Offer, String>> {
    let answers = now.with(take, |backdrop| answer::offers(&pick.lines, &page.nodes, backdrop));
    let answer = answers.into_iter().flatten().next();
    let answer = answer.map(|offer| Ok(Offer { recommended: false, ..offer }));
    [page_offer(take, pick, &page.url, now).await].into_iter().chain(answer).collect()
}

/// It is tried as an attempt's end would read it, at the address first.
async fn page_offer(take: &Take, pick: &Picked, url: &str, now: &Present) -> Result<Offer, String> {
    let check = PageCheck::of(pick)?;
    let address = now.with(take, |backdrop| backdrop.address(url)).filter(|_| !pick.unsaved);
    let elsewhere = address.map(|address| (PageChoice::Url(url.into()), Some(address)));
    for (page, address) in elsewhere.into_iter().chain([(PageChoice::Last, None)]) {
        let tried = check.on(page);
        let evidence = take.read(std::slice::from_ref(&tried)).await;
        let offer = now.with(take, |backdrop| {
            backdrop.passes(tried, &evidence).then(|| check.offer(address, backdrop))
        });
        if let Some(offer) = offer {
            return Ok(offer);
        }
    }
    Err("A check on this element did not pass when it was tried. Pick one that stays, or what holds it.".into())
}
