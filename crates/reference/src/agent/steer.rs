//! Steps on the page: the model's own, those along a route, and those out of a loop.

use tiltyard_browser::{Action, action::Place};
use tiltyard_model::{Move, Node, Sight};

use super::{Mind, Taken};
use crate::{
    Part,
    paths::{Journey, Leg, Repeat, Target},
    reply::{Role, place_of, typed_text},
    text::clip,
};

impl Mind {
    pub(super) fn act_unless_looping(
        &mut self,
        action: Action,
        source: &str,
        sight: Sight<'_>,
    ) -> Option<Move> {
        if self.parts.has(Part::Pathfinding) {
            match self.loops.check(self.page.fingerprint, self.graph.here(), &action) {
                Repeat::No => {}
                Repeat::Second => self.notices.push(
                    "You have now done the same thing twice from the same state, and seen nothing \
                     new. A third time will be refused: try another way."
                        .into(),
                ),
                Repeat::Loop(pages) => {
                    self.back_out(source, &pages);
                    return None;
                }
            }
        }
        Some(self.act(action, source, sight))
    }

    fn act(&mut self, action: Action, source: &str, sight: Sight<'_>) -> Move {
        let node = self.nodes(sight).iter().find(|node| match place_of(&action) {
            Some(Place::Node(id)) => node.id == id,
            _ => false,
        });
        let target = node.map(|node| format!(" on {} {:?}", node.role, clip(&node.name, 25)));
        let told = format!("{}{}", clip(source, 150), target.unwrap_or_default());
        let departure = Some(self.graph.depart(&action, node));
        self.page.has_typed |=
            typed_text(&action).is_some() || matches!(action, Action::Select { .. });
        self.counts.stalls = 0;
        if self.counts.replies == 0 && self.thoughts.is_empty() {
            self.thoughts.push((Role::Browse, "The next action of the same reply.".into()));
        }
        // What was concluded before this step may not hold after it.
        self.draft = None;
        Move::Act(self.turn(action.to_string(), Taken { told, departure }))
    }

    pub(super) fn nodes<'a>(&self, sight: Sight<'a>) -> &'a [Node] {
        if self.parts.has(Part::Tree) { &sight.observation.nodes } else { &[] }
    }

    /// Marks the loop's pages as dead ends and leaves them, unless that would lose typed text. A
    /// second loop in one goal is the planner's to think about.
    fn back_out(&mut self, source: &str, pages: &[usize]) {
        self.drop_plans();
        let source = clip(source, 30);
        self.journal.record(&format!("Refused, as it goes round in a loop: {source}"));
        self.notices.push("You were going round in a loop. Take another way.".into());
        pages.iter().for_each(|&page| self.graph.rate(Target::Page(page), 0));
        if let Some(goal) = &mut self.agenda.goal {
            goal.loops += 1;
            if goal.loops > 1 {
                return self.return_to_planner(format!("It went round in a loop, with {source}."));
            }
        }
        if !self.page.has_typed {
            self.journey = self.graph.retreat(pages).map(Journey::to);
            self.thoughts.extend(
                self.journey.is_some().then(|| (Role::Browse, "Backing out of a loop.".into())),
            );
        }
    }

    pub(super) fn set_out(&mut self, label: Option<&str>) -> Result<(), String> {
        let target = match label {
            Some(label) => self.graph.target(label)?,
            None => self.graph.best_link(self.aim()).ok_or("no link is left to try")?,
        };
        let going = Action::Goto(self.graph.name(target));
        if let Repeat::Loop(_) = self.loops.check(self.page.fingerprint, self.graph.here(), &going)
        {
            return Err("you have gone there from here twice and seen nothing new".into());
        }
        self.journey = Some(Journey::to(target));
        Ok(())
    }

    /// The next hop of the journey, which takes no call to the model.
    pub(super) fn travel_on(&mut self, sight: Sight<'_>) -> Option<Move> {
        let mut journey = self.journey.take()?;
        let name = self.graph.name(journey.target);
        let nodes = self.nodes(sight);
        match journey.next(&mut self.graph, nodes) {
            Leg::Take(action) => {
                self.journey = Some(journey);
                self.thoughts.push((Role::Browse, format!("On the way to {name}.")));
                let source = format!("on the way to {name}, {action}");
                return Some(self.act(action, &source, sight));
            }
            Leg::Arrived if journey.has_begun() => self.check_queue(sight.error.is_some(), true),
            Leg::Arrived => self.journal.record(&format!("You are at {name} already.")),
            Leg::Lost => {
                let problem = "no route is known that is safe to repeat; go there yourself";
                self.file(&format!("Travel to {name}"), Err(problem.into()));
            }
        }
        None
    }
}
