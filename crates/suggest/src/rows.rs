//! Proposes checks from the rows that a take changed.
//!
//! Rows are grouped by their effect, tied to other things by name, and written as SQL. Each check
//! is then run on the present and the fresh state, and those that express the task are recommended.

mod arguments;
mod asks;
mod candidate;
mod checkpoint;
mod choices;
mod columns;
mod groups;
mod guards;
mod links;
mod naming;
mod pack_queries;
mod picker;
mod queries;
mod ranking;
mod selection;
mod sql;
mod subject;
mod terms;
mod traits;
mod verify;
mod wording;

use serde_json::Value;
use tiltyard_data::DataChanges;
use tiltyard_model::{Rows, Source};

pub use self::{
    checkpoint::as_checkpoint, choices::Choices, guards::is_length_guard, pack_queries::PackQuery,
};

/// What a take did to one database.
pub struct Scene<'a> {
    pub site: &'a str,
    /// A check need not name the template's first site.
    pub is_first_site: bool,
    pub changes: &'a DataChanges,
    pub choices: &'a Choices,
    pub pack_queries: &'a [PackQuery],
    /// Built-in sites need none, as `changes` has both of their states.
    pub reader: Option<&'a dyn Reader>,
}

/// Reads a container site as its checks will.
pub trait Reader {
    /// One for each source. It fails as a whole if either state is not to be had.
    fn read(&self, sources: &[Source]) -> Result<Vec<Readings>, String>;
}

/// Each is absent if the query failed there.
#[derive(Debug, Clone)]
pub struct Readings {
    pub fresh: Option<Rows>,
    pub present: Option<Rows>,
}

/// Checks that go together, and the effects that they account for, in a template's own form.
#[derive(Debug, Clone, PartialEq)]
pub struct RowOffer {
    pub words: String,
    pub detail: Option<String>,
    pub recommended: bool,
    /// Empty if it only allows an effect.
    pub checks: Vec<Value>,
    /// What the first check reads.
    pub source: Option<Source>,
    pub asks: Vec<Value>,
    /// The effects that it is about. `asks` may also allow those that come along.
    pub effects: Vec<String>,
    /// Offers of one site that share it ask more or less of the same rows, so a draft needs only one.
    pub family: Option<usize>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct RowOffers {
    /// The recommended ones first.
    pub offers: Vec<RowOffer>,
    /// What could not be offered, and why.
    pub notes: Vec<String>,
}

pub fn propose(scene: &Scene) -> RowOffers {
    let mut notes = Vec::new();
    let namer = naming::Namer::new(scene);
    let groups = groups::of(scene, &namer, &mut notes);
    let mut candidates = queries::candidates(scene, &namer, &groups);
    let (asked, mut answers) = (arguments::questions(scene, &groups), verify::Answers::default());
    let mut read = answers.ask(scene, asked.iter().cloned().chain(verify::questions(&candidates)));
    if read.is_ok() {
        verify::keep_sound(scene, &mut candidates, &answers);
        candidates.extend(pack_queries::candidates(scene, &asked, &answers, &candidates));
        read = answers.ask(scene, verify::questions(&candidates));
    }
    verify::keep_sound(scene, &mut candidates, &answers);
    if let Err(cause) = read {
        notes.push(format!(
            "Checks of `{}` could not be tried, so are not offered: {cause}",
            scene.site
        ));
    }
    let offers = ranking::offers(scene, &groups, candidates, &mut notes);
    RowOffers { offers, notes }
}

impl Scene<'_> {
    /// Built-in sites are generated from a seed, so expected rows are asked of the fresh world.
    fn is_builtin(&self) -> bool {
        self.changes.dialect.is_none()
    }
}
