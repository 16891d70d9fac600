//! Proposes checks from the rows that a take changed.
//!
//! Rows are grouped by their effect, tied to other things by name, and written as SQL. Each check
//! is then run on the present and the fresh state, and those that express the task are recommended.

mod candidate;
mod checkpoint;
mod choices;
mod columns;
mod groups;
mod guards;
mod links;
mod naming;
mod pack_queries;
mod queries;
mod ranking;
mod selection;
mod sql;
mod terms;
mod verify;
mod wording;

use serde_json::Value;
use tiltyard_data::DataChanges;
use tiltyard_model::{Rows, Source};

pub use self::{checkpoint::as_checkpoint, choices::Choices, pack_queries::PackQuery};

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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    Fresh,
    Present,
}

/// Reads a container site as its checks will.
pub trait Reader {
    /// One result a source. It fails as a whole if that state is not to be had.
    fn read(&self, moment: Moment, sources: &[Source])
    -> Result<Vec<Result<Rows, String>>, String>;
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
    let verified = pack_queries::candidates(scene, &groups).and_then(|named| {
        candidates.extend(named);
        verify::sound(scene, candidates)
    });
    let candidates = verified.unwrap_or_else(|cause| {
        notes.push(format!(
            "No check of `{}` is offered, as none can be tried: {cause}",
            scene.site
        ));
        Vec::new()
    });
    let offers = ranking::offers(scene, &groups, candidates, &mut notes);
    RowOffers { offers, notes }
}

impl Scene<'_> {
    /// Built-in sites are generated from a seed, so expected rows are asked of the fresh world.
    fn is_builtin(&self) -> bool {
        self.changes.dialect.is_none()
    }
}
