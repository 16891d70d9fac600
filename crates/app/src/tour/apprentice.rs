//! The script that a person takes over from. It opens the wrong product and asks for help, and then
//! adds whichever product is open, so the verdict is the person's doing.

use async_trait::async_trait;
use tiltyard_browser::Action;
use tiltyard_model::{Agent, Handback, Move, Node, Observation, Sight, Turn};

const ADD: &str = "Add to wish list";
const DOUBT: &str = "Two products have nearly the same name. Can you open the right one?";
const ONCE_MORE: &str = "I am a script, and cannot read notes. Can you open the product's page?";

/// It goes by the page and not by a count of steps, since a person may take over at any of them.
pub(super) struct Apprentice {
    twin: String,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Looking,
    Asked,
    Adding,
    /// It has sent the click, which a person may yet overrule.
    Clicked,
    Added,
}

impl Apprentice {
    pub fn new(twin: String) -> Self {
        Self { twin, phase: Phase::Looking }
    }

    fn hear(&mut self, handback: &Handback, on_product: bool) {
        let mut targets = handback.steps.iter().filter_map(|step| step.target.as_deref());
        let acted = !handback.steps.is_empty();
        self.phase = match self.phase {
            _ if targets.any(|target| target.contains(ADD)) => Phase::Added,
            Phase::Added => Phase::Added,
            Phase::Clicked if !handback.overruled => Phase::Added,
            Phase::Looking if !(acted && on_product) => Phase::Looking,
            Phase::Asked if !acted && handback.note.is_none() => Phase::Adding,
            Phase::Asked if !(acted && on_product) => Phase::Asked,
            _ => Phase::Adding,
        };
    }

    fn look(&self, page: &Observation) -> Move {
        if let Some(link) = find(page, "link", &self.twin) {
            return act(format!("click [{}]", link.id), "this name looks right");
        }
        let search = find(page, "combobox", "Search products");
        match search.filter(|field| field.property("value").is_none_or(str::is_empty)) {
            Some(field) => act(format!("type [{}] [{}]", field.id, self.twin), "search for it"),
            None => act("goto [/]".into(), "begin again"),
        }
    }
}

#[async_trait]
impl Agent for Apprentice {
    async fn next(&mut self, sight: Sight<'_>) -> Move {
        let page = sight.observation;
        // A product's own button comes before those of the products shown below it.
        let add = find(page, "region", "Product details").and(find(page, "button", ADD));
        if let Some(handback) = sight.handback {
            self.hear(handback, add.is_some());
        }
        match (self.phase, add) {
            (Phase::Looking, None) => self.look(page),
            (Phase::Looking, Some(_)) => {
                self.phase = Phase::Asked;
                Move::AskForHelp(DOUBT.into())
            }
            (Phase::Asked, _) => Move::AskForHelp(ONCE_MORE.into()),
            (Phase::Adding, Some(button)) => {
                self.phase = Phase::Clicked;
                act(format!("click [{}]", button.id), "add the product that is open")
            }
            (Phase::Adding, None) => Move::GiveUp("No product's page was open.".into()),
            (Phase::Clicked | Phase::Added, _) => {
                self.phase = Phase::Added;
                act(Action::Stop(String::new()).to_string(), "done")
            }
        }
    }
}

fn find<'a>(page: &'a Observation, role: &str, name: &str) -> Option<&'a Node> {
    page.nodes.iter().find(|node| node.role == role && node.name == name)
}

fn act(action: String, why: &str) -> Move {
    Move::Act(Turn { reasoning: Some(format!("Scripted: {why}")), ..Turn::of(action) })
}

#[cfg(test)]
mod tests {
    use serde_json::json;
    use tiltyard_model::{Found, Lookup, PageReader};

    use super::*;

    struct Unread;

    #[async_trait]
    impl PageReader for Unread {
        async fn look_up(&self, _: &Lookup) -> Result<Found, String> {
            Err("the script reads only the tree".into())
        }
    }

    type Page = &'static [(&'static str, &'static str)];
    const HOME: Page = &[("combobox", "Search products")];
    const RESULTS: Page = &[("link", "Knife Pro"), ("link", "Knife"), ("button", ADD)];
    const PRODUCT: Page = &[("region", "Product details"), ("button", ADD), ("button", ADD)];

    fn clicked(target: &str) -> Option<Handback> {
        let step = json!({"index": 1, "by": "human", "action": "", "target": target,
            "elapsed_ms": 0, "took_ms": 0, "url": "", "settled": true, "checks": []});
        let steps = vec![serde_json::from_value(step).unwrap()];
        Some(Handback { steps, overruled: true, note: None })
    }

    /// Each turn is a page, what a person did before it, and how the script's move begins.
    async fn check(turns: &[(Page, Option<Handback>, &str)]) {
        let mut script = Apprentice::new("Knife".into());
        for (page, handback, wanted) in turns {
            let nodes = page.iter().zip(1..).map(|(&(role, name), id)| Node {
                id,
                role: role.into(),
                name: name.into(),
                ..Node::default()
            });
            let observation = Observation { nodes: nodes.collect(), ..Observation::default() };
            let mut sight = Sight::new(&observation, &Unread);
            sight.handback = handback.as_ref();
            let made = match script.next(sight).await {
                Move::Act(turn) => turn.action,
                other => format!("{other:?}"),
            };
            assert!(made.starts_with(wanted), "`{made}` is not `{wanted}`");
        }
    }

    #[tokio::test]
    async fn it_goes_on_from_wherever_a_person_leaves_it() {
        let (asks, stop) = ((PRODUCT, None, "AskForHelp"), "stop");
        let declined = || Some(Handback::default());
        let noted = Some(Handback { note: Some("The Pro".into()), ..Handback::default() });
        let (link, heart) = (|| clicked("link 'Knife Pro'"), clicked("button 'Add to wish list'"));

        check(&[(HOME, None, "type [1] [Knife]"), (RESULTS, None, "click [2]"), asks.clone()])
            .await;
        check(&[asks.clone(), (PRODUCT, declined(), "click [2]"), (PRODUCT, None, stop)]).await;
        check(&[asks.clone(), (PRODUCT, noted, "AskForHelp"), (PRODUCT, link(), "click [2]")])
            .await;
        check(&[asks.clone(), (HOME, link(), "AskForHelp"), (HOME, declined(), "GiveUp")]).await;
        check(&[asks, (RESULTS, heart, stop), (PRODUCT, link(), stop)]).await;
        check(&[(HOME, link(), "type"), (PRODUCT, link(), "click"), (PRODUCT, link(), "click")])
            .await;
    }
}
