//! Finds the two sides that a comparison names.

use std::{collections::BTreeMap, path::Path};

use tiltyard_model::RunId;
use tiltyard_report::analysis::{CohortRole, Comparison, HUMANS, SCRIPTED, Side};
use tiltyard_store::outcomes::{Entrant, Outcome, Outcomes, Scope};

use super::{named_study, open};
use crate::{AppError, score_label, wording::word};

const LISTED_NAMES: usize = 12;

/// All results, and which of them are a study's if one was named.
struct Field<'a> {
    all: &'a Outcomes,
    study: Option<&'a str>,
    /// By a run's place.
    is_study_run: Vec<bool>,
}

/// A side is an actor's name, `humans`, `scripted`, or a run's id or the start of one.
///
/// With a study, `humans` and `scripted` are its participants, and an actor who has results in it
/// stands for those alone. `suite` is a suite's name or the start of its hash, for sides that have
/// results on several.
pub async fn compare_on(
    data: &Path,
    names: [&str; 2],
    study: Option<&str>,
    suite: Option<&str>,
) -> Result<Comparison, AppError> {
    let store = open(data)?;
    let study = named_study(&store, study).await?;
    let all = store.outcomes(&Scope::default()).await?;
    let mut is_study_run = Vec::new();
    if let Some(study) = &study {
        for run in &all.runs {
            is_study_run.push(store.study_of_run(*run).await?.as_ref() == Some(&study.id));
        }
    }
    let field = Field { all: &all, study: study.as_ref().map(|it| it.name.as_str()), is_study_run };
    let [mut of_a, mut of_b] = [field.sides(names[0])?, field.sides(names[1])?];
    if let Some(wanted) = suite {
        keep_on(wanted, [&mut of_a, &mut of_b])?;
    }
    let mut comparison = compare_closest(names, &of_a, &of_b)?;
    for (name, sides) in names.into_iter().zip([&of_a, &of_b]) {
        if let Some(study) = field.study
            && !sides.iter().flat_map(Side::rows).any(|row| field.is_in_study(row))
        {
            comparison.caveats.push(format!(
                "No result of {name} is part of the study `{study}`, so the study's methods and \
                 terms do not describe that side."
            ));
        }
    }
    Ok(comparison)
}

fn keep_on(wanted: &str, both: [&mut Vec<Side<'_>>; 2]) -> Result<(), AppError> {
    let is_on =
        |side: &Side<'_>| side.suite().name == wanted || side.suite().hash.starts_with(wanted);
    if !both.iter().any(|sides| sides.iter().any(is_on)) {
        return Err(AppError::Input(format!("neither side has results on a suite `{wanted}`")));
    }
    // The other may be on a suite that is not known.
    for sides in both.into_iter().filter(|sides| sides.iter().any(is_on)) {
        sides.retain(is_on);
    }
    Ok(())
}

/// A suite that both are on comes first, and then the most shared tasks.
fn compare_closest(
    [a, b]: [&str; 2],
    of_a: &[Side<'_>],
    of_b: &[Side<'_>],
) -> Result<Comparison, AppError> {
    let pairs = of_a.iter().flat_map(|a| of_b.iter().map(move |b| (a, b)));
    let pairs: Vec<_> = pairs.filter(|(a, b)| a.tasks_shared_with(b) > 0).collect();
    let best = pairs
        .iter()
        .max_by_key(|(a, b)| (a.suite().hash == b.suite().hash, a.tasks_shared_with(b)));
    let mut comparison = best.and_then(|(a, b)| Comparison::in_detail(a, b)).ok_or_else(|| {
        AppError::Input(format!("`{a}` and `{b}` have no task in common; tasks are matched by id"))
    })?;
    if pairs.len() > 1 {
        comparison.caveats.push(
            "They also share tasks in other suites or imports, which are not pooled with these. \
             `--suite` or `--study` picks others."
                .into(),
        );
    }
    let label = [&comparison.a, &comparison.b].iter().find_map(|side| score_label(&side.suite));
    comparison.caveats.extend(label.map(str::to_owned));
    Ok(comparison)
}

impl<'a> Field<'a> {
    /// What the name stands for on each suite. There is at least one.
    fn sides(&self, name: &str) -> Result<Vec<Side<'a>>, AppError> {
        let sides = match self.pool(name) {
            Some(sides) => sides,
            None => self.actor(name)?.map_or_else(|| self.run(name), Ok)?,
        };
        if sides.is_empty() {
            return Err(AppError::Input(format!(
                "no attempt of `{name}` counts: pilot, practice, excluded, interrupted, broken and \
                 assisted ones are left out"
            )));
        }
        Ok(sides)
    }

    fn pool(&self, name: &str) -> Option<Vec<Side<'a>>> {
        let (role, of_members) = match name {
            HUMANS => (CohortRole::Humans, CohortRole::Person),
            SCRIPTED => (CohortRole::Scripted, CohortRole::ScriptedParticipant),
            _ => return None,
        };
        let mut rows = self.rows_of(|entrant| CohortRole::of(entrant) == of_members);
        rows.retain(|row| self.study.is_none() || self.is_in_study(row));
        let suites = grouped(rows, |row| self.all.entrants[row.entrant].suite);
        let sides = suites.values().filter_map(|rows| Side::new(self.all, name, role, rows));
        (!suites.is_empty()).then(|| sides.collect())
    }

    fn actor(&self, name: &str) -> Result<Option<Vec<Side<'a>>>, AppError> {
        let mut rows = self.rows_of(|Entrant { actor, .. }| {
            name == actor.name || name == format!("{}:{}", word(&actor.kind), actor.name)
        });
        if rows.iter().any(|row| self.is_in_study(row)) {
            rows.retain(|row| self.is_in_study(row));
        }
        let groups = grouped(rows, |row| row.entrant);
        let entrants: Vec<_> = groups.keys().map(|place| &self.all.entrants[*place]).collect();
        entrants.windows(2).try_for_each(|pair| same_actor(name, pair[0], pair[1]))?;
        let sides = entrants.iter().zip(groups.values());
        let sides = sides
            .filter_map(|(it, rows)| Side::new(self.all, &it.actor.name, CohortRole::of(it), rows));
        Ok((!groups.is_empty()).then(|| sides.collect()))
    }

    fn run(&self, name: &str) -> Result<Vec<Side<'a>>, AppError> {
        // So that a short, misspelt name is not taken for the start of an id.
        const SHORTEST: usize = 4;
        let start = name.trim().to_lowercase();
        let begins = |(_, id): &(usize, RunId)| {
            start.len() >= SHORTEST && id.to_string().starts_with(&start)
        };
        match Vec::from_iter(self.all.runs.iter().copied().enumerate().filter(begins))[..] {
            [] => Err(self.unknown(name)),
            [(place, id)] => {
                let rows: Vec<_> =
                    self.all.rows.iter().filter(|it| it.run == Some(place)).collect();
                Ok(Vec::from_iter(Side::new(self.all, &id.to_string(), CohortRole::Agent, &rows)))
            }
            [(_, first), (_, second), ..] => Err(AppError::Input(format!(
                "several runs begin with `{name}`, such as {first} and {second}; give more of the id"
            ))),
        }
    }

    fn rows_of(&self, is_wanted: impl Fn(&Entrant) -> bool) -> Vec<&'a Outcome> {
        let wanted: Vec<_> = self.all.entrants.iter().map(is_wanted).collect();
        self.all.rows.iter().filter(|row| wanted[row.entrant]).collect()
    }

    fn is_in_study(&self, row: &Outcome) -> bool {
        self.study.is_some()
            && (self.all.entrants[row.entrant].study.as_deref() == self.study
                || row.run.is_some_and(|run| self.is_study_run[run]))
    }

    fn unknown(&self, name: &str) -> AppError {
        let entrants = self.all.entrants.iter();
        let mut names: Vec<_> = entrants.map(|it| (it.is_person(), &it.actor.name)).collect();
        names.sort();
        names.dedup();
        let listed = names.iter().take(LISTED_NAMES).map(|(_, name)| format!("`{name}`"));
        let listed = listed.reduce(|all, next| format!("{all}, {next}"));
        let such_as = listed.map(|names| format!(", such as {names}")).unwrap_or_default();
        let there = self.study.map(|study| format!(" in the study `{study}`")).unwrap_or_default();
        let problem = match name {
            HUMANS => {
                format!("no person has a result{there}; scripted participants are `scripted`")
            }
            SCRIPTED => format!("no scripted participant has a result{there}"),
            _ => format!("no actor or run `{name}` has a result"),
        };
        let hint = format!("`tiltyard report` lists actors and runs{such_as}");
        AppError::Input(format!("{problem}\n\nhint: {hint}"))
    }
}

fn grouped(rows: Vec<&Outcome>, key: impl Fn(&Outcome) -> usize) -> BTreeMap<usize, Vec<&Outcome>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for row in rows {
        groups.entry(key(row)).or_default().push(row);
    }
    groups
}

fn same_actor(name: &str, one: &Entrant, other: &Entrant) -> Result<(), AppError> {
    let problem = match (&one.study, &other.study) {
        _ if one.actor.kind != other.actor.kind => {
            format!("names a person and an agent; write `human:{name}` or `agent:{name}`")
        }
        (Some(first), Some(second)) if first != second => {
            format!("took part in `{first}` and in `{second}`; pick one with `--study`")
        }
        _ => return Ok(()),
    };
    Err(AppError::Input(format!("`{name}` {problem}")))
}
