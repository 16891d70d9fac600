//! Routes, the frontier and loops.

use crate::*;

const END: &str = r#"answer("end")"#;

async fn moves(replies: &[&str]) -> (Vec<String>, Play) {
    let model = script(&[replies, &[END]].concat());
    let mut play = Play::new(&model, bare());
    let mut moves = play.through().await;
    assert_eq!(moves.pop().unwrap(), "stop [end]");
    (moves, play)
}

fn frontier(prompt: &str) -> Vec<&str> {
    let lines = prompt.split_once("best first:\n").unwrap().1.lines();
    lines.map_while(|line| line.split('"').nth(1)).collect()
}

#[tokio::test]
async fn the_frontier_goes_by_words_navigation_and_ratings() {
    let (moves, play) = moves(&[r#"rate("L2", 0) rate(15, 9)"#, "travel()"]).await;
    let others = ["Gift ideas", "Surprise me"];
    assert_eq!(
        frontier(play.prompt(0)),
        [&["My orders", "About us"], &others[..], &["Warranty terms"]].concat()
    );
    assert_eq!(
        frontier(play.prompt(1)),
        [&["Warranty terms", "About us"], &others[..], &["My orders"]].concat()
    );
    assert_eq!(moves, ["click [15]"]);
    assert!(!frontier(play.prompt(2)).contains(&"Warranty terms"));
}

#[tokio::test]
async fn a_route_is_followed_without_the_model_and_mended_on_the_way() {
    let way_in = ["click(2)", "click(31)", "click(40)", "click(3)"];
    let (moves, play) =
        moves(&[&way_in[..], &[r#"travel("P4")"#, r#"travel("P2")"#]].concat()).await;
    assert_eq!(moves[4..], ["goto [/inner]", "goto [/jobs]", "click [40]", "goto [/about]"]);
    assert_eq!(play.calls.len(), 7);
}

#[tokio::test]
async fn a_menu_is_unfolded_again_on_the_way() {
    let (moves, _) =
        moves(&["click(2)", "click(30)", "click(32)", "click(3)", r#"travel("P3")"#]).await;
    assert_eq!(moves[4..], ["goto [/vault]", "goto [/about]", "click [30]", "click [32]"]);
}

#[tokio::test]
async fn a_folded_menu_of_the_navigation_is_on_the_frontier_until_it_is_opened() {
    let (moves, play) = moves(&["click(2)", r#"travel("L7")"#]).await;
    play.told(1, r#"L7 "More" menu (1 step away"#);
    assert_eq!(moves, ["click [2]", "click [30]"]);
    let frontier = frontier(play.prompt(2));
    assert!(frontier.contains(&"Vault") && !frontier.contains(&"More"), "{frontier:?}");
}

#[tokio::test]
async fn with_only_screenshots_there_are_pages_to_return_to_and_no_links() {
    let model = script(&["mouse_click(3, 3)", "goto('/about')", "travel('P2')", END]);
    let parts = [Part::Planner, Part::AnswerPass, Part::Dom, Part::Tree];
    let mut play = Play::new(&model, without(&parts));
    assert_eq!(play.through().await[2], "goto [/orders]");
    assert!(!play.prompt(3).contains("Links to try"));
}

#[tokio::test]
async fn what_may_have_changed_state_is_never_done_again() {
    for (deed, label) in [("click(12)", "P2"), ("click(14)", "L5"), ("noop(0)", "L3")] {
        let travel = format!("travel({label:?})");
        let (moves, play) = moves(&[deed, r#"goto("/")"#, &travel]).await;
        assert_eq!(moves.len(), 2, "{moves:?}");
        play.told(3, "no route is known that is safe to repeat");
    }
}

#[tokio::test]
async fn a_loop_is_warned_of_and_then_left() {
    let round = ["click(3)", "click(2)"];
    let (moves, play) = moves(&[&["click(2)"], &round.repeat(3)[..]].concat()).await;
    assert_eq!(moves[5..], ["click [3]", "goto [/]"]);
    play.told(5, "A third time will be refused");
    play.told(7, "Refused, as it goes round in a loop: click(2)");
}

#[tokio::test]
async fn a_loop_does_not_cost_a_half_filled_form_and_goes_to_the_planner() {
    let stuck = ["hover(12)"; 4];
    let replies =
        [&[r#"browse("Buy")"#, "click(13)", r#"fill(10, "Ada")"#], &stuck[..], &[END]].concat();
    let model = script(&replies);
    let mut play = Play::new(&model, Settings::default());
    assert_eq!(play.through().await[2..], ["hover [12]", "hover [12]", "stop [end]"]);
    play.told(7, "It went round in a loop, with hover(12)");
}

#[tokio::test]
async fn coming_back_to_a_page_between_new_ones_is_no_loop() {
    let errands =
        ["/a", "/b", "/c", "/d"].map(|path| format!(r#"goto("/") goto("/about") goto("{path}")"#));
    let (moves, _) = moves(&errands.each_ref().map(String::as_str)).await;
    assert_eq!(moves.len(), 12);
}
