//! A script under shared control. It cannot reason about what a person did, so this decides what
//! becomes of the action that they overruled.

use async_trait::async_trait;
use tiltyard_browser::{Action, Target};
use tiltyard_model::{Actor, Agent, Handback, Move, Observation, Sight, Turn};

pub(crate) struct Script {
    actor: Box<dyn Actor>,
    /// The latest action, and its element.
    last: Option<(Turn, Option<Target>)>,
}

impl Script {
    pub fn agent(actor: Box<dyn Actor>) -> Box<dyn Agent> {
        Box::new(Self { actor, last: None })
    }
}

#[async_trait]
impl Agent for Script {
    async fn next(&mut self, sight: Sight<'_>) -> Move {
        let overruled = self.last.take().zip(sight.handback.filter(|handback| handback.overruled));
        let again = overruled.and_then(|((turn, target), handback)| {
            still_to_do(turn, target, handback, sight.observation)
        });
        let next = match again {
            Some(turn) => Move::Act(turn),
            None => Agent::next(&mut self.actor, sight).await,
        };
        if let Move::Act(turn) = &next {
            self.last = Some((turn.clone(), target_of(turn, sight.observation)));
        }
        next
    }
}

fn target_of(turn: &Turn, page: &Observation) -> Option<Target> {
    let id = Action::parse(&turn.action).ok()?.subject()?;
    let node = page.nodes.iter().find(|node| node.id == id)?;
    Some(Target { id, role: node.role.clone(), name: node.name.clone(), secret: false })
}

/// None if the person has used that element themselves, or it is gone.
fn still_to_do(
    turn: Turn,
    target: Option<Target>,
    handback: &Handback,
    page: &Observation,
) -> Option<Turn> {
    let Some(target) = target else { return Some(turn) };
    let name = Some(target.to_string());
    if handback.steps.iter().any(|step| step.target == name) {
        return None;
    }
    let alike =
        page.nodes.iter().filter(|node| node.role == target.role && node.name == target.name);
    let ids: Vec<_> = alike.map(|node| node.id).collect();
    let id = match ids[..] {
        [only] => only,
        // Of several, the wrong one could do harm.
        _ => ids.contains(&target.id).then_some(target.id)?,
    };
    let action = turn.action.replacen(&target.id.to_string(), &id.to_string(), 1);
    Some(Turn { action, ..turn })
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tiltyard_model::Node;

    use super::*;

    /// What is left of `click [1]` on a Buy button, on a page with such buttons under `ids`.
    fn check(ids: &[u32], person_used: &str, wanted: Option<&str>) {
        let page = |ids: &[u32]| {
            let button =
                |&id| Node { id, role: "button".into(), name: "Buy".into(), ..Node::default() };
            Observation { nodes: ids.iter().map(button).collect(), ..Observation::default() }
        };
        let step = json!({
            "index": 1, "by": "human", "action": "click [9]", "target": person_used,
            "elapsed_ms": 0, "took_ms": 0, "url": "", "settled": true, "checks": [],
        });
        let steps = vec![serde_json::from_value(step).unwrap()];
        let turn = Turn::of("click [1]");
        let target = target_of(&turn, &page(&[1]));
        let left =
            still_to_do(turn, target, &Handback { steps, ..Handback::default() }, &page(ids));
        assert_eq!(left.map(|turn| turn.action).as_deref(), wanted);
    }

    #[test]
    fn an_overruled_action_is_chosen_again_unless_the_person_has_done_it_or_it_cannot_be() {
        check(&[1], "link 'Home'", Some("click [1]"));
        check(&[7], "link 'Home'", Some("click [7]"));
        check(&[7, 1], "link 'Home'", Some("click [1]"));
        check(&[7, 8], "link 'Home'", None);
        check(&[], "link 'Home'", None);
        check(&[1], "button 'Buy'", None);
    }
}
