//! Who gets which task. It follows from the protocol alone, so laptops need not talk.

use std::collections::{BTreeMap, HashSet};

use crate::{
    Protocol, StudyTask,
    lots::{lot, nth_lot},
};

impl Protocol {
    /// Each seat's measured tasks, in no particular order. Every task is in `attempts_per_task`
    /// shares and no share has a template twice. Shares differ by at most one task, in all and on
    /// each site.
    pub fn shares(&self) -> Vec<Vec<&StudyTask>> {
        let (seats, seed) = (self.seats(), self.design.sampling.seed);
        let mut templates = BTreeMap::<&str, Vec<&StudyTask>>::new();
        for task in &self.tasks {
            templates.entry(&task.template).or_default().push(task);
        }
        let mut templates = Vec::from_iter(templates);
        templates
            .sort_by_cached_key(|(name, tasks)| (tasks[0].stratum(), lot(seed, &["deal", name])));

        let mut shares = vec![Vec::new(); seats];
        for on_site in templates.chunk_by(|a, b| a.1[0].site() == b.1[0].site()) {
            let mut site_loads = vec![0; seats];
            for (name, tasks) in on_site {
                // Chance breaks ties, so that no group of seats always shares its tasks.
                let mut next = Vec::from_iter(0..seats);
                let ties = lot(seed, &["seat", name]);
                next.sort_by_cached_key(|&seat| {
                    (shares[seat].len(), site_loads[seat], nth_lot(ties, seat as u64))
                });
                let attempts = self.design.attempts_per_task as usize;
                let owed = tasks.iter().flat_map(|&task| std::iter::repeat_n(task, attempts));
                for (seat, task) in next.into_iter().zip(owed) {
                    shares[seat].push(task);
                    site_loads[seat] += 1;
                }
            }
        }
        shares
    }

    /// The seat whose share this one takes: itself, unless it is a spare or a pilot beyond the last.
    pub fn share_of(&self, seat: u32) -> u32 {
        seat % self.seats() as u32
    }

    /// A participant's measured tasks, in the order to take them. `known` are the templates that
    /// they have met or written: a task of one gives way to a replacement, or is dropped.
    pub fn assignment(&self, seat: u32, known: &[String]) -> Vec<&StudyTask> {
        let mut share = self.shares().swap_remove(self.share_of(seat) as usize);
        share.sort_by_cached_key(|task| self.lot_of("order", seat, task));
        let mut barred: HashSet<_> =
            known.iter().chain(share.iter().map(|task| &task.template)).collect();
        let mut tasks = Vec::new();
        for task in share {
            let fair = match known.contains(&task.template) {
                true => self.nearest(seat, task, &barred),
                false => Some(task),
            };
            barred.extend(fair.map(|task| &task.template));
            tasks.extend(fair);
        }
        tasks
    }

    /// A task to stand in for `lost`, whose attempt was interrupted or broken: of the sample, on
    /// the same site and of the same kind if possible. Its template is not known, not in the
    /// participant's assignment, and not that of a task in `shown`, which are the ids of all that
    /// they have been given, earlier replacements included. There may be none.
    pub fn replacement(
        &self,
        seat: u32,
        known: &[String],
        shown: &[String],
        lost: &str,
    ) -> Option<&StudyTask> {
        let lost = self.task(lost)?;
        let met = shown.iter().filter_map(|id| self.task(id));
        let met = met.chain(self.assignment(seat, known)).chain([lost]);
        self.nearest(seat, lost, &known.iter().chain(met.map(|task| &task.template)).collect())
    }

    fn nearest(&self, seat: u32, to: &StudyTask, barred: &HashSet<&String>) -> Option<&StudyTask> {
        let free = self.tasks.iter().filter(|task| !barred.contains(&task.template));
        free.min_by_key(|task| {
            (task.site() != to.site(), task.kind != to.kind, self.lot_of("replace", seat, task))
        })
    }

    fn lot_of(&self, purpose: &str, seat: u32, task: &StudyTask) -> u64 {
        lot(self.design.sampling.seed, &[purpose, &seat.to_string(), &task.id])
    }

    fn seats(&self) -> usize {
        self.design.participants.max(1) as usize
    }
}
