//! Every action survives being printed, and no text breaks the parser.

use proptest::{
    collection::vec,
    option,
    prelude::*,
    sample::select,
    test_runner::{Config, RngSeed},
};

use super::*;

/// Both grammars' own marks and words, so that a text often looks like more of the action.
fn text() -> impl Strategy<Value = String> {
    const PARTS: &[&str] = &[
        "[",
        "]",
        " [1]",
        "[0]",
        "(",
        ")",
        "'",
        "\"",
        "'''",
        "\\",
        "\\u",
        "d83d",
        ",",
        "=",
        "#",
        "+",
        " ",
        "\n",
        "\r",
        "\t",
        "\0",
        "1",
        "-2.5",
        "1e9",
        "a",
        "😀",
        "True",
        "Enter",
        "bid",
        "click",
        "type",
        "stop",
        "press",
        "scroll",
        "fill(",
        "noop(",
        "drag_and_drop(",
    ];
    let part = prop_oneof![
        5 => select(PARTS).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    vec(part, 0..12).prop_map(|parts| parts.concat())
}

fn point() -> impl Strategy<Value = Point> {
    (-1e7..=1e7, 0..2000).prop_map(|(x, y)| Point { x, y: f64::from(y) })
}

fn place() -> impl Strategy<Value = Place> {
    prop_oneof![any::<NodeId>().prop_map(Place::Node), point().prop_map(Place::Point)]
}

fn button() -> impl Strategy<Value = Button> {
    select(&[Button::Left, Button::Middle, Button::Right][..])
}

/// Without Meta, which is read as Control off a Mac.
fn modifiers() -> impl Strategy<Value = Modifiers> {
    any::<[bool; 3]>().prop_map(|[alt, control, shift]| Modifiers {
        alt,
        control,
        shift,
        meta: false,
    })
}

fn key() -> impl Strategy<Value = Key> {
    prop_oneof![
        any::<char>().prop_map(Key::Char),
        select(&['+', ' ', ']', '\n', '"'][..]).prop_map(Key::Char),
        (1..=12_u8).prop_map(Key::Function),
        select(&[Key::Enter, Key::Shift, Key::ArrowDown, Key::Escape][..]),
    ]
}

fn action() -> impl Strategy<Value = Action> {
    let id = any::<NodeId>;
    let texts = || vec(text(), 0..3);
    let chord = (modifiers(), key()).prop_map(|(modifiers, key)| Chord { modifiers, key });
    prop_oneof![
        (place(), button(), 1..=2_u8, modifiers()).prop_map(|(on, button, clicks, modifiers)| {
            Action::Click { on, button, clicks, modifiers }
        }),
        place().prop_map(Action::Hover),
        (id(), text(), any::<bool>()).prop_map(|(id, text, enter)| Action::Type {
            id,
            text,
            enter
        }),
        (id(), text()).prop_map(|(id, text)| Action::Fill { id, text }),
        id().prop_map(Action::Focus),
        (option::of(id()), chord).prop_map(|(id, chord)| Action::Press { id, chord }),
        (id(), texts()).prop_map(|(id, options)| Action::Select { id, options }),
        (id(), any::<bool>()).prop_map(|(id, checked)| Action::SetChecked { id, checked }),
        (place(), place()).prop_map(|(from, to)| Action::Drag { from, to }),
        (place(), texts()).prop_map(|(on, files)| Action::Upload { on, files }),
        any::<bool>().prop_map(|down| Action::ScrollPage { down }),
        (option::of(point()), point()).prop_map(|(at, by)| Action::Wheel {
            at,
            delta_x: by.x,
            delta_y: by.y
        }),
        (point(), button()).prop_map(|(at, button)| Action::MouseDown { at, button }),
        (point(), button()).prop_map(|(at, button)| Action::MouseUp { at, button }),
        key().prop_map(Action::KeyDown),
        key().prop_map(Action::KeyUp),
        text().prop_map(Action::KeyboardType),
        text().prop_map(Action::InsertText),
        text().prop_map(Action::Goto),
        any::<usize>().prop_map(Action::FocusTab),
        option::of(text()).prop_map(|text| Action::Dialog { accept: true, text }),
        (0..=MAX_WAIT_MS).prop_map(|ms| Action::Wait { ms }),
        text().prop_map(Action::Stop),
        text().prop_map(Action::Infeasible),
    ]
}

fn reads_back_or_is_explained(text: &str) {
    match Action::parse(text) {
        Ok(action) => assert_eq!(Action::parse(&action.to_string()), Ok(action)),
        Err(error) => assert!(!error.to_string().is_empty()),
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 2000,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn an_action_prints_as_text_that_parses_to_it(action in action()) {
        prop_assert_eq!(Action::parse(&action.to_string()), Ok(action));
    }

    #[test]
    fn any_text_is_an_action_or_an_error(text in text()) {
        reads_back_or_is_explained(&text);
    }

    #[test]
    fn so_is_a_damaged_action(action in action(), at: prop::sample::Index, cut in 0..4_usize, put in text()) {
        let mut chars = Vec::from_iter(action.to_string().chars());
        let at = at.index(chars.len());
        chars.splice(at..chars.len().min(at + cut), put.chars().take(4));
        reads_back_or_is_explained(&String::from_iter(chars));
    }
}
