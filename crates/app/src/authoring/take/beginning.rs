//! From a draft, however unfinished, to its site in the window.

use std::sync::Arc;

use futures_util::FutureExt;
use parking_lot::Mutex;
use serde_json::json;
use tiltyard_browser::driver::Presence;
use tiltyard_draft::{Edit, path};
use tiltyard_engine::{AttemptPlan, Engine, Setup};
use tiltyard_model::{Limits, Mode, Observe, Solution, Task, TaskKind};
use tiltyard_store::Store;
use tiltyard_suggest::steps::steps_of;

use super::{MARK, State, Take, TakeRequest, TakeSteps, TakeView};
use crate::{App, AppError, authoring::drafts::DraftInstance, validate::Scratch};

impl App {
    /// A running take of the same draft ends first.
    pub async fn begin_take(
        self: &Arc<Self>,
        draft: &str,
        TakeRequest { steps }: TakeRequest,
    ) -> Result<TakeView, AppError> {
        let (app, draft) = (self.clone(), draft.to_owned());
        // A caller that goes away must not leave a site in the window with nobody following it.
        let begun = tokio::spawn(async move { app.open_take(&draft, steps).boxed().await });
        let take = begun.await.map_err(|error| AppError::Failed(error.to_string()))??;
        self.view_take(&take).await
    }

    async fn open_take(
        self: Arc<Self>,
        draft: &str,
        steps: TakeSteps,
    ) -> Result<Arc<Take>, AppError> {
        self.browser(Presence::Person).await?;
        self.usable_instance(draft).await?;
        self.end_take(draft).boxed().await;
        let instance = self.usable_instance(draft).await?;
        let solution = match steps {
            TakeSteps::Continue => self.solution_so_far(draft, &instance).await?,
            _ => None,
        };
        let plan = self.plan_take(draft, &instance, solution.is_some()).await?;
        let scratch = Scratch::new(&self.options.data)?;
        let engine =
            Engine { sites: instance.catalog.sites.clone(), store: Store::open(scratch.path())? };

        let _starting = self.stage.claim()?;
        let (attempt, first, insight, deeds) = engine.start_take(&plan).boxed().await?;
        insight.lease().begin_comparing().boxed().await;
        let replaced = match self.clear_solution(draft, steps).await {
            Ok(replaced) => replaced,
            Err(error) => {
                attempt.interrupt("The take could not begin.").await?;
                return Err(error);
            }
        };
        let take = Arc::new(Take {
            attempt,
            task: plan.task,
            seed: instance.seed,
            parameters: instance.parameters.clone(),
            draft: draft.to_owned(),
            steps,
            insight,
            revision: Default::default(),
            state: Mutex::new(State {
                is_playing: solution.is_some(),
                replaced,
                ..State::default()
            }),
            remembered: Default::default(),
            over: Default::default(),
        });
        self.authoring.takes.0.lock().insert(draft.to_owned(), take.clone());
        self.stage.shown.send_replace(Some(take.attempt.clone()));
        self.authoring.tell();

        let (app, followed) = (self.clone(), take.clone());
        tokio::spawn(async move {
            let _over = followed.over.clone().drop_guard();
            if let Some(solution) = solution {
                app.play_so_far(&followed, solution, first).await;
            }
            app.follow_take(&followed, deeds).await;
            drop((engine, scratch));
        });
        Ok(take)
    }

    async fn usable_instance(&self, draft: &str) -> Result<Arc<DraftInstance>, AppError> {
        let instance = self.draft_instance(draft).await?;
        let problem = "a chain is written as text; record each of its tasks in a draft of its own";
        instance.link.is_none().then_some(instance).ok_or(AppError::Conflict(problem.into()))
    }

    async fn solution_so_far(
        &self,
        draft: &str,
        instance: &DraftInstance,
    ) -> Result<Option<Solution>, AppError> {
        let template = self.draft(draft).await?.template;
        if steps_of(&template).is_empty() {
            return Ok(None);
        }
        let problem = "the steps so far have a mistake, so they cannot be played; mend it, or \
                       start over";
        instance.task.solution.clone().map(Some).ok_or(AppError::Input(problem.into()))
    }

    async fn plan_take(
        &self,
        draft: &str,
        instance: &DraftInstance,
        plays_first: bool,
    ) -> Result<AttemptPlan, AppError> {
        let task = Arc::new(Task {
            id: format!("{MARK}author/{draft}"),
            // Whatever the draft says, an attached site must be reset afterwards.
            kind: TaskKind::Change,
            // They change as it goes on, so they are read on the side.
            checks: Vec::new(),
            solution: None,
            ..Task::clone(&instance.task)
        });
        self.make_way(&instance.catalog, &task).await?;
        // A watched page takes none of the person's input until it is handed over.
        let presence = if plays_first { Presence::Watched } else { Presence::Person };
        let setup = Setup {
            actor: self.person(),
            mode: Mode::Practice,
            limits: Limits::default(),
            observe: Observe::TREE,
            ..self.setup(&instance.catalog, "", presence).await?
        };
        Ok(AttemptPlan { task, slot: None, setup })
    }

    /// Gives the steps that were last cleared. It also fails if the draft was deleted meanwhile.
    async fn clear_solution(
        &self,
        draft: &str,
        steps: TakeSteps,
    ) -> Result<Vec<serde_json::Value>, AppError> {
        let mut replaced = Vec::new();
        self.edit_draft_with(draft, |template| {
            if steps == TakeSteps::Replace {
                replaced = steps_of(template).to_vec();
            }
            let clear = Edit::Set { path: path!["solution", "steps"], value: json!([]) };
            Ok(Vec::from_iter((!replaced.is_empty()).then_some(clear)))
        })
        .await?;
        let earlier = self.take(draft).filter(|_| replaced.is_empty());
        Ok(earlier.map_or(replaced, |earlier| earlier.state.lock().replaced.clone()))
    }
}
