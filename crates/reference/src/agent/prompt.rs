//! Puts a prompt together within the room that there is.

use tiltyard_model::{Observation, Sight};

use super::Mind;
use crate::{
    InputError, Part,
    model::{Prompt, Room},
    prompts::{Situation, Standing},
    reply::{Conclusion, MOST_ACTIONS, Role},
    text::{clip, defuse, fence, first_lines, tokens},
    view::{found, share, tree::Tree},
};

const PIXELS_PER_TOKEN: usize = 750;
/// However large the context, since each call pays for them again.
const MOST_PAGE_TOKENS: usize = 20_000;
const MOST_GLIMPSE_TOKENS: usize = 6000;
const MOST_SECTION_TOKENS: usize = 12_000;
/// For a section's heading and fence.
const HEADING_TOKENS: usize = 16;

type Section<'a> = (usize, usize, &'a dyn Fn(usize) -> String);

impl Mind {
    /// Until the end is near, half of the tokens left are kept for the answer.
    pub(super) fn room(&self) -> Room {
        let left = self.budget.tokens_left();
        self.model.room(left.map(|left| if self.spent.is_some() { left } else { left / 2 }))
    }

    pub(super) fn prompt(&self, sight: Sight<'_>, room: Room) -> Result<Prompt, InputError> {
        let observation = sight.observation;
        let screenshot =
            observation.screenshot.clone().filter(|_| self.parts.has(Part::Screenshots));
        let pixels = self.brief.viewport.width as usize * self.brief.viewport.height as usize;
        let screenshot_tokens = screenshot.as_ref().map_or(0, |_| pixels / PIXELS_PER_TOKEN);
        let room = room.prompt.saturating_sub(screenshot_tokens);
        let system = self.instructions(room * 2 / 5)?;
        let mut situation = self.fixed_situation(observation, room);
        situation.has_screenshot = screenshot.is_some();
        let fixed = tokens(&system) + tokens(&self.settings.prompts.situation(&situation)?);

        let browses = self.role == Role::Browse;
        let tree = Tree::new(self.nodes(sight), self.aim());
        let routes = |most| match browses && self.parts.has(Part::Pathfinding) {
            true => self.graph.view(self.aim(), most),
            false => String::new(),
        };
        let most_page = if browses { MOST_PAGE_TOKENS } else { MOST_GLIMPSE_TOKENS };
        let sections: [Section<'_>; 7] = [
            (if browses { 9 } else { 3 }, most_page, &|most| self.page_view(&tree, most)),
            (14, 2 * MOST_SECTION_TOKENS, &|most| self.results_view(most)),
            (3, MOST_SECTION_TOKENS, &|most| self.journal.view(most)),
            (3, MOST_SECTION_TOKENS, &|most| self.memory.view(most)),
            (if browses { 1 } else { 6 }, MOST_SECTION_TOKENS, &|most| self.agenda.view(most)),
            (2, MOST_SECTION_TOKENS, &|most| self.memory.earlier_tasks(most)),
            (1, MOST_SECTION_TOKENS, &routes),
        ];
        let whole = sections.map(|(_, most, view)| view(most));
        let headings = whole.iter().filter(|text| !text.is_empty()).count() * HEADING_TOKENS;
        let claims = std::array::from_fn(|index| (sections[index].0, tokens(&whole[index])));
        let shares: [usize; 7] = share(room.saturating_sub(fixed + headings), claims);
        let [page, results, history, memory, goals, earlier_tasks, routes] =
            std::array::from_fn(|index| match shares[index] {
                share if share >= claims[index].1 => whole[index].clone(),
                share => sections[index].2(share),
            });
        let [page, results, history, memory, goals, routes] =
            [page, results, history, memory, goals, routes].map(|text| fence(&text));
        // These are the user's own words, and may be obeyed.
        let earlier_tasks = defuse(&earlier_tasks);
        let situation =
            Situation { page, results, history, memory, goals, earlier_tasks, routes, ..situation };
        let user = self.settings.prompts.situation(&situation)?;
        Ok(Prompt { system, user, screenshot, screenshot_tokens })
    }

    /// The fullest that fit. Examples go first, then the advice, then the guidelines.
    fn instructions(&self, most_tokens: usize) -> Result<String, InputError> {
        let (prompts, brief) = (&self.settings.prompts, &self.brief);
        let mut standing = Standing {
            role: self.role.purpose(),
            parts: self.parts.into(),
            told_of_impossible: brief.told_of_impossible,
            width: brief.viewport.width,
            height: brief.viewport.height,
            most_actions: MOST_ACTIONS,
            strict_repeats: brief.limits.repeats.filter(|_| brief.limits.webarena_repeats),
            response_format: brief
                .response_format
                .clone()
                .filter(|_| self.has_last_word())
                .unwrap_or_default(),
            ..Standing::default()
        };
        let sites = if self.parts.has(Part::Guidelines) { &brief.sites[..] } else { &[] };
        standing.guidelines = prompts.for_sites("sites", sites, &standing)?;
        standing.examples = prompts.for_sites("examples", sites, &standing)?;
        let cuts: [fn(&mut Standing); 3] =
            [|it| it.examples.clear(), |it| it.brief = true, |it| it.guidelines.clear()];
        let mut text = prompts.instructions(&standing)?;
        for cut in cuts {
            if tokens(&text) > most_tokens {
                cut(&mut standing);
                text = prompts.instructions(&standing)?;
            }
        }
        Ok(text)
    }

    /// What is short, or too important to share room with the rest.
    fn fixed_situation(&self, observation: &Observation, room: usize) -> Situation {
        let clipped = |items: &[String]| {
            items.iter().map(|item| clip(item, (room / 10 / items.len()).max(20))).collect()
        };
        let tabs = observation.tabs.iter().enumerate().map(|(index, tab)| {
            let mark = if tab.active { " (active)" } else { "" };
            format!("Tab {index}{mark}: {:?} {}", clip(&tab.title, 30), clip(&tab.url, 150))
        });
        let tabs = match tabs.collect::<Vec<_>>().join("\n") {
            none if none.is_empty() => clip(&observation.url, 150),
            tabs => first_lines(&tabs, (room / 10).max(60)),
        };
        let mut notices = self.notices.clone();
        notices.extend((!observation.settled).then(|| "The page may still be changing.".into()));
        notices.dedup();
        let draft = self.draft.as_ref().filter(|_| self.role == Role::Answer);
        Situation {
            role: self.role.purpose(),
            parts: self.parts.into(),
            task: self.brief.intent.clone(),
            person_notes: clipped(&self.person_notes),
            preferences: clipped(&self.agenda.preferences),
            plan: if self.role == Role::Plan { clipped(&self.agenda.plan) } else { Vec::new() },
            goal: self.agenda.goal.as_ref().map(|it| clip(&it.text, room / 6)).unwrap_or_default(),
            tabs: fence(&tabs),
            draft: fence(&clip(&draft.map(Conclusion::in_words).unwrap_or_default(), room / 4)),
            left: self.budget.in_words(),
            notices,
            must_end: self.spent.map_or("", |spent| spent.in_words()),
            ..Situation::default()
        }
    }

    fn page_view(&self, tree: &Tree<'_>, most_tokens: usize) -> String {
        match &self.page.overview[..] {
            [] => tree.view(most_tokens),
            parts => {
                let views =
                    parts.iter().map(|it| found::describe(it, 0, most_tokens / parts.len()));
                views.collect::<Vec<_>>().join("\n\n")
            }
        }
    }

    /// Those not yet seen share the room. Older ones come whole or not at all.
    fn results_view(&self, most_tokens: usize) -> String {
        let fresh = self.results.iter().filter(|result| !result.was_shown);
        let wanted: usize = fresh.map(|result| tokens(&result.text)).sum();
        let mut left = most_tokens;
        let mut texts = Vec::new();
        for result in self.results.iter().rev() {
            let size = tokens(&result.text);
            let text = match result.was_shown {
                false => first_lines(&result.text, size * most_tokens / wanted),
                true if size <= left => result.text.clone(),
                true => break,
            };
            left = left.saturating_sub(tokens(&text) + 2);
            texts.push(text);
        }
        texts.reverse();
        texts.join("\n\n")
    }
}
