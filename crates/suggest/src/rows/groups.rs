//! Sorts changed rows into the things that were done.

use tiltyard_data::{DataTable, RowEffect, RowEvent};
use tiltyard_model::{Harm, RowChange};

use super::{
    Scene,
    choices::{Origin, is_same},
    columns::is_record,
    links,
    naming::Namer,
    picker::claims,
    subject::{Subject, is_name},
    terms::{Row, Term},
};
use crate::keys::only_key;

/// A longer list of rows is no readable check.
const MOST_ROWS: usize = 60;
const MOST_GROUPS: usize = 40;

/// The rows of one table that had the same effect.
pub(super) struct Group<'a> {
    pub table: &'a DataTable,
    pub event: RowEvent,
    /// Empty if the rows only follow from others.
    pub effects: Vec<&'a RowEffect>,
    pub changes: Vec<&'a RowChange>,
    /// One for each change, or none if they cannot be checked.
    pub members: Vec<Member<'a>>,
}

#[derive(Clone)]
pub(super) struct Member<'a> {
    /// Which row it is.
    pub subject: Subject<'a>,
    /// What it must hold.
    pub values: Vec<Term>,
    /// What the site filled in, which another right attempt may change.
    pub usual: Vec<Term>,
    /// Which row it was on the fresh state, if that is said by the name that it has lost.
    pub former: Option<Subject<'a>>,
}

pub(super) fn of<'a>(
    scene: &'a Scene,
    namer: &Namer<'a>,
    notes: &mut Vec<String>,
) -> Vec<Group<'a>> {
    let changes = scene.changes;
    let is_quiet =
        |change: &&RowChange| changes.effects.iter().all(|effect| effect.change != **change);
    let loud = changes.effects.iter().map(|effect| (&effect.change, Some(effect)));
    let mut groups = Vec::<Group>::new();
    for (change, effect) in loud.chain(changes.rows.iter().filter(is_quiet).map(|it| (it, None))) {
        let Some(table) = changes.tables.iter().find(|table| table.name == change.table) else {
            continue;
        };
        let event = RowEvent::of(change);
        let name = effect.map(|effect| effect.name.as_str());
        let is_it = |group: &Group| {
            group.table.name == table.name && group.event == event && group.effect() == name
        };
        let at = groups.iter().position(is_it).unwrap_or_else(|| {
            groups.push(Group {
                table,
                event,
                effects: Vec::new(),
                changes: Vec::new(),
                members: Vec::new(),
            });
            groups.len() - 1
        });
        groups[at].effects.extend(effect);
        groups[at].changes.push(change);
    }
    groups.retain(|group| !group.effects.is_empty() || !is_record(group.table));
    for group in groups.iter_mut().take(MOST_GROUPS) {
        if group.changes.len() <= MOST_ROWS {
            let each = (0..group.changes.len()).map(|at| group.member(scene, namer, at));
            group.members = each.collect::<Vec<_>>().into_iter().flatten().collect();
        } else if !group.effects.is_empty() {
            let (count, table) = (group.changes.len(), &group.table.name);
            notes.push(format!(
                "{count} rows of `{table}` changed, and a proposal lists at most {MOST_ROWS}."
            ));
        }
    }
    groups
}

impl<'a> Group<'a> {
    pub fn effect(&self) -> Option<&'a str> {
        self.effects.first().map(|effect| effect.name.as_str())
    }

    /// A rule of the site or its pack has given it a name.
    pub fn is_ruled(&self) -> bool {
        self.effects.first().is_some_and(|effect| effect.rule.is_some())
    }

    pub fn harm(&self) -> Harm {
        self.effects.iter().map(|effect| effect.harm).max().unwrap_or(Harm::Harmless)
    }

    /// Whether its rows belong to rows that the other added, or removed.
    pub fn belongs_to(&self, scene: &Scene, other: &Self) -> bool {
        let has_parent = |change: &&RowChange| {
            let links = links::of(scene.changes, self.table, row(change));
            links.iter().filter(|link| link.table.name == other.table.name).any(|link| {
                other
                    .changes
                    .iter()
                    .any(|parent| row(parent).get(&link.key) == row(change).get(&link.column))
            })
        };
        self.event == other.event
            && self.event != RowEvent::Update
            && self.changes.iter().all(has_parent)
    }

    fn member(&self, scene: &Scene, namer: &Namer<'a>, at: usize) -> Option<Member<'a>> {
        let (table, effect) = (self.table, self.effects.get(at).copied());
        match (&self.changes[at].before, &self.changes[at].after) {
            (None, Some(new)) => {
                let mut subject = namer.new_row(table, new, effect, 0);
                let all = std::mem::take(&mut subject.terms).into_iter();
                let (usual, mut values): (Vec<_>, Vec<_>) =
                    all.partition(|it| it.origin == Origin::Usual);
                if subject.origin() < Origin::Intent {
                    let name = values
                        .iter()
                        .position(|term| is_name(table, term) && term.origin == Origin::Intent);
                    subject.terms.extend(name.map(|at| values.remove(at)));
                }
                Some(Member { subject, values, usual, former: None })
            }
            (Some(old), None) => Some(Member {
                subject: namer.old_row(table, old, &[], 0, 0),
                values: Vec::new(),
                usual: Vec::new(),
                former: None,
            }),
            (Some(old), Some(new)) => {
                let changed = Vec::from_iter(
                    new.keys().filter(|key| old.get(*key) != new.get(*key)).cloned(),
                );
                let is_claimed =
                    |column: &String| changed.contains(column) && claims(effect, column);
                let mut moved = namer.links(table, new, 0, |link| is_claimed(&link.column));
                let linked = Vec::from_iter(moved.iter().map(|(link, _)| link.column.clone()));
                moved.retain(|(_, target)| {
                    !target.is_by_id && target.all().iter().any(|it| !it.terms.is_empty())
                });
                let values = namer.picker(table, effect).of_edit(old, new, &linked);
                if values.is_empty() && moved.is_empty() {
                    return None;
                }
                let mut subject = namer.old_row(table, new, &changed, 1, 0);
                let is_named_otherwise = |former: &Subject| {
                    let mut terms = subject.all().into_iter().flat_map(|it| &it.terms);
                    terms.any(|it| {
                        it.origin == Origin::Intent && !is_same(&it.text(), &former.terms[0].text())
                    })
                };
                let former =
                    former_name(scene, table, old, &values).filter(|it| !is_named_otherwise(it));
                subject.links.extend(moved);
                Some(Member { subject, values, usual: Vec::new(), former })
            }
            (None, None) => None,
        }
    }
}

/// Only the fresh world of a built-in site can say which row had a name.
fn former_name<'a>(
    scene: &Scene,
    table: &'a DataTable,
    old: &Row,
    values: &[Term],
) -> Option<Subject<'a>> {
    let said = |term: &Term| {
        let name = old
            .get(&term.column)
            .filter(|name| name.as_str().is_some_and(|it| scene.choices.says(it)))?;
        is_name(table, term).then(|| Term::plain(&term.column, name, Origin::Intent))
    };
    let name =
        values.iter().find_map(said).filter(|_| scene.is_builtin() && only_key(table).is_some())?;
    Some(Subject { terms: vec![name], ..Subject::any(table) })
}

/// As it is now, or last was.
pub(super) fn row(change: &RowChange) -> &Row {
    static NONE: std::sync::LazyLock<Row> = std::sync::LazyLock::new(Row::new);
    change.after.as_ref().or(change.before.as_ref()).unwrap_or(&NONE)
}
