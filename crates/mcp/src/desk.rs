//! Carries out a host's calls, and remembers its attempts so that a model need not name them.

use parking_lot::Mutex;
use rmcp::model::{CallToolResult, ContentBlock};
use tiltyard_browser::Action;
use tiltyard_model::{AttemptId, Lookup, Turn};

use crate::{
    Opening,
    arguments::{Call, Request},
    parts::part,
    words::{self, TaskFilter},
    yard::{Client, End, Yard},
};

/// `Err` is a refusal, in words for the model.
type Reply = Result<CallToolResult, String>;

pub(crate) struct Desk {
    opening: Opening,
    begun: Mutex<Vec<Held>>,
}

#[derive(Clone)]
struct Held {
    id: AttemptId,
    task: String,
    wants_response: bool,
    /// As far as the model has heard.
    running: bool,
}

impl Desk {
    pub fn new(opening: Opening) -> Self {
        Self { opening, begun: Mutex::default() }
    }

    pub async fn answer(&self, call: Call, client: Option<Client>) -> Reply {
        let yard = match self.opening.wait().await {
            Ok(yard) => yard.as_ref(),
            Err(error) => {
                return Err(format!("Tiltyard could not start, so tell the user this: {error}"));
            }
        };
        let held = self.meant(yard, call.attempt.as_deref());
        let number = call.part.unwrap_or(1);
        let look_up = async |held: Held, lookup, tool| {
            said(part(&words::found(&yard.look_up(held.id, lookup).await?), number, tool)?)
        };
        match &call.request {
            Request::ListTasks { search, site, page } => {
                let tried: Vec<_> = self.begun.lock().iter().map(|it| it.task.clone()).collect();
                let filter = TaskFilter { search: search.as_deref(), site: site.as_deref() };
                said(words::tasks(&yard.tasks().await?, &filter, page.unwrap_or(1), &tried)?)
            }
            Request::StartAttempt { task } => said(self.start(yard, task.trim(), client).await?),
            Request::Act { action } => {
                self.step(yard, held.await?, call.turn(action.clone())).await
            }
            Request::Answer { answer } => {
                let turn = call.turn(Action::Stop(answer.trim().into()).to_string());
                self.step(yard, held.await?, turn).await
            }
            Request::ReportInfeasible { reason } => {
                let held = held.await?;
                if held.wants_response {
                    return Err("This task ends with a JSON response. Call answer with one whose \
                                status is an error."
                        .into());
                }
                self.step(yard, held, call.turn(Action::Infeasible(reason.clone()).to_string()))
                    .await
            }
            Request::AbandonAttempt => {
                let held = held.await?;
                said(self.ended(yard, &held, &yard.abandon(held.id).await?).await)
            }
            Request::Observe { find } => {
                said(words::page(&yard.observe(held.await?.id).await?, find.as_deref(), number)?)
            }
            Request::Screenshot => {
                let page = yard.observe(held.await?.id).await?;
                if page.screenshot.is_empty() {
                    return Err("The page gave no picture. Call observe for its tree.".into());
                }
                let place = ContentBlock::text(words::place(&page));
                let picture = ContentBlock::image(page.screenshot, "image/png");
                Ok(CallToolResult::success(vec![place, picture]))
            }
            &Request::ReadText { id } => {
                look_up(held.await?, Lookup::Text { id }, "read_text").await
            }
            &Request::ReadTable { id } => {
                look_up(held.await?, Lookup::Table { id }, "read_table").await
            }
            Request::QueryElements { selector } => {
                let query = Lookup::Query { selector: selector.clone() };
                look_up(held.await?, query, "query_elements").await
            }
        }
    }

    async fn start(
        &self,
        yard: &dyn Yard,
        task: &str,
        client: Option<Client>,
    ) -> Result<String, String> {
        let begun = yard.begin(task, client).await?;
        let wants_response = begun.response_format.is_some();
        let mut all = self.begun.lock();
        all.retain(|held| held.id != begun.id);
        all.push(Held { id: begun.id, task: task.into(), wants_response, running: true });
        words::begun(task, &begun)
    }

    async fn step(&self, yard: &dyn Yard, held: Held, turn: Turn) -> Reply {
        let taken = yard.step(held.id, turn).await?;
        let now = match &taken.end {
            Some(end) => self.ended(yard, &held, end).await,
            None => words::page(&taken.observation, None, 1)?,
        };
        match taken.error {
            Some(error) => Err(format!("Error: {error}\n\n{now}")),
            None => said(now),
        }
    }

    async fn ended(&self, yard: &dyn Yard, held: &Held, end: &End) -> String {
        self.begun
            .lock()
            .iter_mut()
            .filter(|it| it.id == held.id)
            .for_each(|it| it.running = false);
        // A run that gave the attempt starts a program of its own for the next task.
        let tasks = if yard.has_begun() { None } else { yard.tasks().await.ok() };
        let task = tasks.into_iter().flatten().find(|task| task.id == held.task);
        let chain = task.and_then(|task| task.chain);
        words::end(end, chain.as_ref().and_then(|it| it.tasks.get(it.position + 1)))
    }

    /// The attempt that a call names, or else the only one that is running.
    async fn meant(&self, yard: &dyn Yard, named: Option<&str>) -> Result<Held, String> {
        let is_first_call = self.begun.lock().is_empty();
        // A model that has the task from its prompt need not ask for it again.
        if is_first_call
            && yard.has_begun()
            && let Some(task) = yard.tasks().await?.first()
        {
            self.start(yard, &task.id, None).await?;
        }
        let all = self.begun.lock();
        let running: Vec<_> = all.iter().filter(|held| held.running).collect();
        let named = named.map(str::trim).filter(|named| !named.is_empty());
        let meant = match (named, running.as_slice()) {
            (Some(named), _) => all.iter().find(|held| held.id.to_string() == named),
            (None, [only]) => Some(*only),
            (None, _) => None,
        };
        meant.cloned().ok_or_else(|| match running.as_slice() {
            [] if yard.has_begun() => "The attempt has ended, and there is no other.".into(),
            [] => "No attempt is running. Begin one with start_attempt.".into(),
            _ => {
                let lines = running.iter().map(|held| format!("\n{} ({})", held.id, held.task));
                format!("Give `attempt` as one of those running:{}", lines.collect::<String>())
            }
        })
    }
}

fn said(text: String) -> Reply {
    Ok(CallToolResult::success(vec![ContentBlock::text(text)]))
}
