//! The section of a report that has one suite's results.

use tiltyard_store::outcomes::{Outcomes, UNKNOWN_SUITE};

use super::{
    Block, Section,
    cell::counted,
    chart::{Chart, SERIES, Series},
    conduct,
    link::Linking,
    paired::{self, Card},
    rates, sheet, suite_title,
    table::Table,
    tasks,
    who::{Entry, Who},
};
use crate::analysis::{Cohort, CohortRole, ComparedSide, Comparison, PassK, SuiteAnalysis};

/// Further comparisons are in the tables alone.
const MOST_CARDS: usize = 12;

const INTERVALS_KEY: &str =
    "The dot is the rate, the line its clustered interval and the band its Wilson interval.";

struct Parts<'a> {
    /// The pools and the agents.
    entries: Vec<Entry<'a>>,
    linking: Option<Linking>,
    blocks: Vec<Block>,
}

pub(super) fn section(suite: &SuiteAnalysis, app: Option<(&Linking, &Outcomes)>) -> Section {
    let (entries, participants) = Entry::all(&suite.cohorts);
    let linking = app.map(|(linking, _)| linking.on_suite(&suite.suite_hash));
    let mut parts = Parts { entries, linking, blocks: Vec::new() };
    parts.blocks.extend(suite.label.clone().map(Block::Caution));
    parts.success();
    parts.like_for_like(&suite.comparisons);
    parts.breakdowns();
    parts.effort();
    parts.repeats();
    parts.giving_up();
    parts.failures(suite, app.map(|(_, all)| tasks::examples(suite, all)).unwrap_or_default());
    let details =
        [parts.folded(rates::participants(&participants)), parts.folded(tasks::all(suite))];
    parts.add("In detail", details);
    Section { title: suite_heading(suite), blocks: parts.blocks }
}

/// A comparison that was asked for by name, with each side's figures on the shared tasks.
pub(super) fn compared(comparison: &Comparison, linking: Option<&Linking>) -> Section {
    let named = |side: &ComparedSide| {
        let figures = Cohort::clone(side.figures.as_ref()?);
        Some(Cohort { name: Who::of_side(side).name, ..figures })
    };
    let sides = Vec::from_iter([&comparison.a, &comparison.b].into_iter().filter_map(named));
    let entries = sides.iter().zip(0..).map(|(cohort, series)| Entry { cohort, series }).collect();
    let flipped = sheet(&paired::flipped(std::slice::from_ref(comparison)), linking);
    let blocks = vec![Block::Card(Box::new(Card::of(comparison, flipped)))];
    // The list behind a figure would not be limited to the shared tasks, so these have no links.
    let mut parts = Parts { entries, linking: None, blocks };
    parts.breakdowns();
    parts.effort();
    parts.repeats();
    parts.giving_up();
    parts.add("Failures", [parts.table(conduct::tags(&parts.entries))]);
    parts.add("Conditions", [parts.table(conduct::conditions(&parts.entries))]);
    Section { title: "Two sides, on their shared tasks alone".into(), blocks: parts.blocks }
}

pub fn suite_heading(SuiteAnalysis { suite, suite_hash, seed, .. }: &SuiteAnalysis) -> String {
    let seed = seed.as_ref().map_or(String::new(), |seed| format!(", seed {seed}"));
    match suite_hash.as_str() {
        UNKNOWN_SUITE => "Imported results, on tasks that are not known here".into(),
        hash if hash.starts_with(UNKNOWN_SUITE) => format!("Imported results on {suite}"),
        hash => format!("{}{seed} (hash {hash:.8})", suite_title(suite)),
    }
}

impl Parts<'_> {
    fn success(&mut self) {
        let Some(mut rates) = sheet(&rates::rates(&self.entries), self.linking.as_ref()) else {
            return self.blocks.push(Block::Paragraph("No attempt on this suite counts.".into()));
        };
        rates.notes.insert(0, INTERVALS_KEY.into());
        let says_more = |it: &Entry<'_>| {
            let board = &it.cohort.board;
            board.scores.len() > 1
                || board.reviewed.is_some()
                || board.scores.iter().any(|it| it.judged > 0)
        };
        let by_rules = rates::by_rules(&self.entries);
        let is_open = self.entries.iter().any(says_more);
        let by_rules = if is_open { self.table(by_rules) } else { self.folded(by_rules) };
        self.add("Success", [Some(Block::Table(rates)), by_rules]);
    }

    fn like_for_like(&mut self, comparisons: &[Comparison]) {
        let card = |comparison: &Comparison| {
            let flipped = paired::flipped(std::slice::from_ref(comparison));
            Box::new(Card::of(comparison, sheet(&flipped, self.linking.as_ref())))
        };
        let blocks = match comparisons {
            [only] => vec![Some(Block::Card(card(only)))],
            several => {
                let tables = [paired::differences(several, &self.entries), paired::shares(several)];
                let folded = |card: Box<Card>| {
                    Block::Folded(card.title().into(), Box::new(Block::Card(card)))
                };
                let cards = several.iter().take(MOST_CARDS).map(card).map(folded).map(Some);
                tables.into_iter().map(|table| self.table(table)).chain(cards).collect()
            }
        };
        self.add("Like for like", blocks);
    }

    fn breakdowns(&mut self) {
        let tables = [rates::by_site, rates::by_kind].map(|of| self.table(of(&self.entries)));
        self.add("By site and kind", tables);
    }

    fn effort(&mut self) {
        let points =
            |it: &Cohort| Vec::from_iter(it.by_time.iter().map(|it| [it.seconds, it.rate]));
        let mut blocks = self.charts([Chart::over_time(self.series(points))], rates::TIME_NOTE);
        blocks.extend([
            self.folded(rates::by_time(&self.entries)),
            self.table(conduct::effort(&self.entries)),
            self.table(conduct::harm(&self.entries)),
        ]);
        self.add("Time, effort and side effects", blocks);
    }

    fn repeats(&mut self) {
        let chart = |title, chance: fn(&PassK) -> f64| {
            let points =
                |it: &Cohort| Vec::from_iter(it.repeats.iter().map(|it| [it.k.into(), chance(it)]));
            Chart::over_repeats(title, self.series(points))
        };
        let charts = [
            chart("pass@k: any of k attempts passes", |it| it.pass_at_k),
            chart("pass^k: all of k attempts pass", |it| it.pass_all_k),
        ];
        let mut blocks = self.charts(charts, rates::REPEATS_NOTE);
        if self.entries.iter().any(|it| it.cohort.repeats.len() > 1) {
            blocks.push(self.folded(rates::repeats(&self.entries)));
        }
        self.add("Repeated attempts", blocks);
    }

    fn giving_up(&mut self) {
        let giving_up = [conduct::impossible, conduct::false_give_ups];
        self.add("Giving up", giving_up.map(|of| self.table(of(&self.entries))));
    }

    fn failures<'a>(&mut self, suite: &'a SuiteAnalysis, examples: tasks::Examples<'a>) {
        let has_people =
            |it: &Entry<'_>| it.cohort.role == CohortRole::Humans && it.cohort.estimate.rate.n > 0;
        let none =
            || Block::Paragraph("No task is suspect: none was failed by every person.".into());
        let suspects = self.table(tasks::suspects(suite, examples));
        let suspects = suspects.or_else(|| self.entries.iter().any(has_people).then(none));
        self.add("Failures", [self.table(conduct::tags(&self.entries)), suspects]);
    }

    /// A heading with nothing under it is left out.
    fn add(&mut self, heading: &str, blocks: impl IntoIterator<Item = Option<Block>>) {
        let blocks = Vec::from_iter(blocks.into_iter().flatten());
        if !blocks.is_empty() {
            self.blocks.push(Block::Heading(heading.into()));
            self.blocks.extend(blocks);
        }
    }

    fn table(&self, table: Table<'_>) -> Option<Block> {
        sheet(&table, self.linking.as_ref()).map(Block::Table)
    }

    fn folded(&self, table: Table<'_>) -> Option<Block> {
        let summary = format!("{}: {}", table.title, counted(table.rows as u32, "row"));
        Some(Block::Folded(summary, Box::new(self.table(table)?)))
    }

    fn charts<const N: usize>(
        &self,
        charts: [Option<Chart>; N],
        note: &'static str,
    ) -> Vec<Option<Block>> {
        let charts = Vec::from_iter(charts.into_iter().flatten());
        if charts.is_empty() {
            return Vec::new();
        }
        let cut = Block::Note("Only the first eight are drawn. The table has all.");
        vec![
            Some(Block::Charts(charts)),
            Some(Block::Note(note)),
            (self.entries.len() > SERIES).then_some(cut),
        ]
    }

    fn series(&self, points: impl Fn(&Cohort) -> Vec<[f64; 2]>) -> Vec<Series> {
        let series =
            |it: &Entry<'_>| Series { who: it.who(), index: it.series, points: points(it.cohort) };
        self.entries.iter().take(SERIES).map(series).collect()
    }
}
