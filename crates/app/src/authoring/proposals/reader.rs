//! Lets the proposer, which blocks, try its checks on a container site.

use tiltyard_model::{Check, Expect, Reading, Rows, Source};
use tiltyard_suggest::rows::{Moment, Reader};
use tokio::sync::{mpsc, oneshot};

use crate::{
    App,
    authoring::{Take, drafts::DraftInstance},
};

type Answers = Result<Vec<Result<Rows, String>>, String>;

pub(super) struct Questions(Moment, Vec<Source>, oneshot::Sender<Answers>);

pub(super) struct Asker(mpsc::UnboundedSender<Questions>);

pub(super) fn channel() -> (Asker, mpsc::UnboundedReceiver<Questions>) {
    let (sender, receiver) = mpsc::unbounded_channel();
    (Asker(sender), receiver)
}

impl Reader for Asker {
    fn read(&self, moment: Moment, sources: &[Source]) -> Answers {
        let (reply, answers) = oneshot::channel();
        let _ = self.0.send(Questions(moment, sources.to_vec(), reply));
        answers.blocking_recv().unwrap_or_else(|_| Err("nobody waits for it any more".into()))
    }
}

impl App {
    /// Ends when the asker is dropped.
    pub(super) async fn answer_reader(
        &self,
        mut asked: mpsc::UnboundedReceiver<Questions>,
        id: &str,
        instance: &DraftInstance,
        take: &Take,
    ) {
        while let Some(Questions(moment, sources, reply)) = asked.recv().await {
            let expect = Expect::Rows { rows: Vec::new(), ordered: false };
            let check = |source| Check { label: String::new(), source, expect: expect.clone() };
            let checks = Vec::from_iter(sources.into_iter().map(check));
            let (mut evidence, state) = match moment {
                Moment::Fresh => (self.fresh_evidence(id, instance, &checks).await, "fresh"),
                Moment::Present => (self.present_evidence(id, take, &checks).await, "present"),
            };
            let answers =
                Vec::from_iter((0..checks.len()).map(|at| match evidence.readings.remove(&at) {
                    Some(Reading::Rows(rows)) => Ok(rows),
                    Some(Reading::Failed(cause)) => Err(cause),
                    _ => Err("the take has ended".to_owned()),
                }));
            // One cause for all is the site's, and not a query's.
            let shared =
                answers.first().filter(|first| answers.iter().all(|other| other == *first));
            let _ = reply.send(match shared {
                Some(Err(cause)) => Err(format!("its {state} state could not be read: {cause}")),
                _ => Ok(answers),
            });
        }
    }
}
