//! Laptops do things at random, and what they hold is then merged in every order.

use std::{collections::BTreeMap, path::Path};

use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng, seq::*};
use tempfile::TempDir;
use tiltyard_model::*;
use tiltyard_store::{
    HistoryFilter, Store, VerdictSource,
    sessions::{TrialRating, TrialTimes},
};

use crate::{laptop::*, support::*};

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

struct Lab {
    dice: ChaCha8Rng,
    laptops: Vec<Laptop>,
    /// Earlier copies of their folders.
    copies: Vec<TempDir>,
    /// Each attempt's laptop, and its participant unless it is an agent's.
    attempts: BTreeMap<AttemptId, (usize, Option<String>)>,
    withdrawn: Vec<String>,
}

impl Lab {
    async fn after(actions: u32, seed: u64) -> Self {
        let (study, mut laptops) = (study(600), Vec::new());
        for _ in 0..3 {
            laptops.push(Laptop::with(&study).await);
        }
        let dice = ChaCha8Rng::seed_from_u64(seed);
        let (copies, attempts, withdrawn) = Default::default();
        let mut lab = Self { dice, laptops, copies, attempts, withdrawn };
        for turn in 0..actions {
            let (at, mark) = (lab.dice.random_range(0..3), format!("turn {turn}"));
            match lab.dice.random_range(0..10) {
                0..3 => lab.begin_something(at, &mark).await,
                3..8 => lab.go_on_with_an_attempt(at, &mark).await,
                _ => lab.carry_something(at).await,
            }
        }
        lab
    }

    async fn begin_something(&mut self, at: usize, mark: &str) {
        let laptop = &self.laptops[at];
        if self.dice.random_bool(0.25) {
            let start = start("mugs");
            let run = laptop.open_run(&start.actor, &start.suite).await.unwrap().id;
            laptop.add_study_run(&laptop.study.id, run).await.unwrap();
            let slot = Some((run, laptop.add_slot(run, "mugs").await.unwrap()));
            self.attempts
                .insert(begin(laptop, &AttemptStart { slot, ..start }, 1).await, (at, None));
            return;
        }
        let seat = self.dice.random_range(0..5);
        let present = laptop.participants_of(&laptop.study.id).await.unwrap();
        let who = match present.into_iter().find(|it| it.enrolment.seat == seat) {
            Some(known) => known.id,
            None => laptop.admit(seat).await.unwrap(),
        };
        laptop.readmit(&who, &[mark.to_owned()], true).await.unwrap();
        // Refused while they have a task open.
        if let Ok(attempt) = laptop.begin_trial(&who, mark).await {
            self.attempts.insert(attempt, (at, Some(who)));
        }
    }

    async fn go_on_with_an_attempt(&mut self, at: usize, mark: &str) {
        let (laptop, dice) = (&self.laptops[at], &mut self.dice);
        let history = laptop.history(&HistoryFilter::default()).await.unwrap();
        let Some(attempt) = history.choose(dice) else { return };
        let (id, who) = (attempt.id, self.attempts[&attempt.id].1.as_deref());
        match (attempt.ending, who, dice.random_range(0..12)) {
            (None, _, 0..3) => laptop.take_step(id, attempt.steps + 1, mark).await,
            (None, _, 3) => {
                let times = TrialTimes { active_ms: attempt.elapsed_ms + 9, ..Default::default() };
                laptop.save_trial_times(id, times).await.unwrap();
            }
            (None, ..) => finish(laptop, id, &passed()).await,
            (Some(Ending::Answered), _, 0..3) => {
                let verdict = *[Verdict::Pass, Verdict::Fail].choose(dice).unwrap();
                let scored =
                    Scored { score: end(Ending::Answered, verdict).score, basis: Basis::default() };
                laptop.add_verdict(id, VerdictSource::Rescoring, &scored).await.unwrap();
            }
            (_, _, 3) => laptop.add_ruling(id, &ruling(mark)).await.unwrap(),
            (_, Some(who), 4 | 5) => {
                let one = dice.random_bool(0.7).then_some(id);
                laptop.set_excluded(who, one, dice.random(), mark).await.unwrap();
            }
            (_, Some(who), 6) => {
                let (confidence, comment) = (dice.random_range(1..=5), Some(mark.into()));
                let rating = TrialRating { attempt: id, confidence, difficulty: 3, comment };
                laptop.rate_trial(rating).await.unwrap();
                laptop.finish_session(who).await.unwrap();
            }
            (_, Some(who), 7) => {
                if laptop.withdraw(who).await.is_ok() {
                    self.withdrawn.push(who.to_owned());
                }
            }
            (_, _, 8) => laptop.save_conduct(id, Err(mark.into())).await.unwrap(),
            _ => match laptop.notes(id).await.unwrap().first() {
                Some(note) => assert!(laptop.take_back_note(id, &note.id).await.unwrap()),
                None => laptop.add_note(id, remark(mark)).await.unwrap(),
            },
        }
    }

    async fn carry_something(&mut self, at: usize) {
        let laptop = &self.laptops[at];
        match self.dice.random_range(0..8) {
            0 => self.copies.push(copy_of(laptop.path())),
            1 => {
                // Opening it interrupts what was running.
                self.copies.push(copy_of(laptop.path()));
                Store::open(self.copies.last().unwrap().path()).unwrap();
            }
            2 | 3 => {
                let mut tasks = ["mugs", "cups", "jugs"];
                tasks.shuffle(&mut self.dice);
                laptop.import("one table", &format!("{at}.csv"), &tasks).await;
            }
            other => {
                let from = self.laptops[(at + 1 + other % 2) % 3].path();
                if let Err(error) = try_merge(laptop, &[from], false).await {
                    assert!(error.to_string().contains("in the middle of a task"), "{error}");
                }
            }
        }
    }

    /// Each attempt is as its own laptop has it, unless its participant withdrew anywhere.
    async fn assert_is_the_union(&self, merged: &Store) {
        for (&id, (at, who)) in &self.attempts {
            let found = merged.attempt(id).await.unwrap();
            if who.as_ref().is_some_and(|who| self.withdrawn.contains(who)) {
                assert_eq!(found, None);
                continue;
            }
            let (found, origin) = (found.unwrap(), &self.laptops[*at]);
            let own = origin.attempt(id).await.unwrap().unwrap();
            assert_eq!((&found.start, &found.steps), (&own.start, &own.steps));
            let ending = own.summary.ending.unwrap_or(Ending::Interrupted);
            assert_eq!(found.summary.ending, Some(ending));
            let last = own.summary.steps;
            assert_eq!(merged.tree(id, last).await.unwrap(), origin.tree(id, last).await.unwrap());
            let picture = merged.screenshot(id, last).await.unwrap().unwrap();
            assert_eq!(Some(picture), origin.screenshot(id, last).await.unwrap());

            let (verdicts, rulings) = (merged.verdicts(id).await, merged.rulings(id).await);
            let (verdicts, rulings) = (verdicts.unwrap(), rulings.unwrap());
            assert_eq!(found.summary.verdict, verdicts.last().map(|it| it.scored.score.verdict));
            for laptop in &self.laptops {
                let later = laptop.verdicts(id).await.unwrap().into_iter().skip(1);
                assert!(later.into_iter().all(|verdict| verdicts.contains(&verdict)));
                assert!(laptop.rulings(id).await.unwrap().iter().all(|it| rulings.contains(it)));
            }
        }
    }
}

#[tokio::test]
async fn any_order_and_any_repeats_give_one_and_the_same_union() {
    let is_full = std::env::var_os("TILTYARD_FULL_TESTS").is_some();
    let (seeds, orders) = if is_full { (10, &ORDERS[..]) } else { (1, &ORDERS[4..]) };
    for seed in 0..seeds {
        let mut lab = Lab::after(120, seed).await;
        let laptops = Vec::from_iter(lab.laptops.iter().map(Laptop::path));
        let copies = Vec::from_iter(lab.copies.iter().map(TempDir::path));
        let (data, store) = fresh();
        merge(&store, &[&laptops[..], &copies].concat()).await;
        let union = contents(data.path());

        for order in orders {
            let mut sources: Vec<&Path> = order.map(|at| laptops[at]).into();
            let repeat = *laptops.choose(&mut lab.dice).unwrap();
            for extra in copies.iter().chain([&repeat]) {
                sources.insert(lab.dice.random_range(0..=sources.len()), extra);
            }
            // Some go by way of a third folder.
            let ((direct, store), (between, go_between)) = (fresh(), fresh());
            for batch in sources.chunks(lab.dice.random_range(1..=3)) {
                merge(if lab.dice.random_bool(0.3) { &go_between } else { &store }, batch).await;
            }
            merge(&store, &[between.path()]).await;
            assert_same(&contents(direct.path()), &union, &format!("seed {seed}, {order:?}"));
        }

        let again = merge(&store, &[&copies[..], &laptops].concat()).await;
        assert!(again.sources.iter().all(|source| !source.changed), "seed {seed}: {again:#?}");
        assert_same(&contents(data.path()), &union, &format!("seed {seed}, again"));
        lab.assert_is_the_union(&store).await;
    }
}
