//! Plays the solution so far in the window, and then hands the page to its author.

use std::{sync::Arc, time::Duration};

use tiltyard_agent::Player;
use tiltyard_browser::Action;
use tiltyard_engine::Steering;
use tiltyard_model::{Actor, Observation, Solution, Stuck};
use tiltyard_suggest::steps::{Recording, steps_of};

use super::Take;
use crate::App;

/// Enough to follow, for someone who knows the steps and wants to get on.
const PACE: Duration = Duration::from_millis(150);

impl App {
    pub(super) async fn play_so_far(
        &self,
        take: &Take,
        solution: Solution,
        first: Arc<Observation>,
    ) {
        let played = self.draft(&take.draft).await.map(|draft| draft.template);
        let mut player = Player::new(solution);
        take.attempt.set_pace(PACE).await;
        let stuck = play(take, &mut player, first).await.err();
        if let Ok(Some(refusal)) = take.attempt.steer(Steering::TakeOver).await {
            let _ = take.attempt.report_fault(refusal).await;
        }
        let mut state = take.state.lock();
        state.is_playing = false;
        if let Some(Stuck(why)) = stuck {
            let index = player.steps_begun().unwrap_or(usize::MAX).saturating_sub(1);
            state.recording = Recording::new(steps_of(&played.unwrap_or_default()), index);
            state.stuck = Some(why.replacen("the solution", "The solution", 1));
        }
        self.authoring.tell();
    }
}

/// Up to its answer, or the take's end.
async fn play(take: &Take, player: &mut Player, mut page: Arc<Observation>) -> Result<(), Stuck> {
    let mut error = None;
    loop {
        let turn = Actor::next(player, &page, error.as_deref()).await?;
        if matches!(Action::parse(&turn.action), Ok(Action::Stop(_) | Action::Infeasible(_))) {
            return Ok(());
        }
        let Ok(reply) = take.attempt.step(turn).await else { return Ok(()) };
        if reply.outcome.is_some() {
            return Ok(());
        }
        (page, error) = (reply.observation, reply.error);
    }
}
