//! Where a figure leads in the app. A saved report has no links.

use tiltyard_model::AttemptId;

pub(super) enum Link {
    /// The counted attempts behind a figure, by the fields of [`super::AttemptFilter`].
    Attempts(Vec<(&'static str, String)>),
    Replay(AttemptId),
    Pair(AttemptId, AttemptId),
}

/// What every list of attempts is limited to: the page's study and run, and a suite.
#[derive(Clone)]
pub(super) struct Linking(Vec<(&'static str, String)>);

impl Link {
    pub fn to_task(task: &str) -> Option<Self> {
        Some(Self::Attempts(vec![("task", task.into())]))
    }

    pub fn to_pair(attempts: [Option<AttemptId>; 2]) -> Option<Self> {
        Some(Self::Pair(attempts[0]?, attempts[1]?))
    }
}

impl Linking {
    pub fn within(study: Option<&str>, run: Option<&str>) -> Self {
        let given = |(key, value): (_, Option<&str>)| Some((key, value?.to_owned()));
        Self([("study", study), ("run", run)].into_iter().filter_map(given).collect())
    }

    pub fn on_suite(&self, hash: &str) -> Self {
        Self(self.0.iter().cloned().chain([("suite", hash.into())]).collect())
    }

    pub fn address(&self, link: Link) -> String {
        match link {
            Link::Replay(id) => format!("#/attempts/{id}"),
            Link::Pair(a, b) => format!("#/pair/{a}/{b}"),
            Link::Attempts(filter) => {
                let mut query = form_urlencoded::Serializer::new(String::new());
                format!(
                    "#/report/attempts?{}",
                    query.extend_pairs(self.0.iter().chain(&filter)).finish()
                )
            }
        }
    }
}
