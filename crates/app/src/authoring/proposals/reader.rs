//! Lets the proposer, which blocks, try its checks on a container site.

use tiltyard_model::{Check, Evidence, Expect, Reading, Rows, Source};
use tiltyard_suggest::rows::{Reader, Readings};
use tokio::sync::{mpsc, oneshot};

use super::{About, Purpose};
use crate::App;

type Answers = Result<Vec<Readings>, String>;

pub(super) struct Questions(Vec<Source>, oneshot::Sender<Answers>);

pub(super) struct Asker(mpsc::UnboundedSender<Questions>);

pub(super) fn channel() -> (Asker, mpsc::UnboundedReceiver<Questions>) {
    let (sender, receiver) = mpsc::unbounded_channel();
    (Asker(sender), receiver)
}

impl Reader for Asker {
    fn read(&self, sources: &[Source]) -> Answers {
        let (reply, answers) = oneshot::channel();
        let _ = self.0.send(Questions(sources.to_vec(), reply));
        answers.blocking_recv().unwrap_or_else(|_| Err("nobody waits for it any more".into()))
    }
}

impl App {
    /// Ends when the asker is dropped, and tells whether a state could not be read.
    pub(super) async fn answer_reader(
        &self,
        mut asked: mpsc::UnboundedReceiver<Questions>,
        (id, instance, take): About<'_>,
        purpose: Purpose,
    ) -> bool {
        let mut has_failed = false;
        while let Some(Questions(sources, reply)) = asked.recv().await {
            let expect = Expect::Rows { rows: Vec::new(), ordered: false };
            let check = |source| Check { label: String::new(), source, expect: expect.clone() };
            let checks = Vec::from_iter(sources.into_iter().map(check));
            let fresh = async {
                if purpose == Purpose::Offers {
                    return self.fresh_evidence(id, instance, &checks).await;
                }
                // Against no rows everything differs, so the proposer asks on.
                let empty = (0..checks.len()).map(|at| (at, Reading::Rows(Rows::default())));
                Evidence { readings: empty.collect(), ..Evidence::default() }
            };
            let (fresh, present) = tokio::join!(fresh, self.present_evidence(id, take, &checks));
            let both = rows(fresh, checks.len(), "fresh").and_then(|fresh| {
                let pairs = fresh.into_iter().zip(rows(present, checks.len(), "present")?);
                Ok(pairs.map(|(fresh, present)| Readings { fresh, present }).collect())
            });
            has_failed |= both.is_err();
            let _ = reply.send(both);
        }
        has_failed
    }
}

fn rows(mut evidence: Evidence, count: usize, state: &str) -> Result<Vec<Option<Rows>>, String> {
    let all = Vec::from_iter((0..count).map(|at| match evidence.readings.remove(&at) {
        Some(Reading::Rows(rows)) => Ok(rows),
        Some(Reading::Failed(cause)) => Err(cause),
        _ => Err("the take has ended".to_owned()),
    }));
    // One cause for all is the site's, and not a query's.
    match all.first().filter(|first| all.iter().all(|other| other == *first)) {
        Some(Err(cause)) => Err(format!("its {state} state could not be read: {cause}")),
        _ => Ok(all.into_iter().map(Result::ok).collect()),
    }
}
