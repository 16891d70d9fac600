//! Respelling a value keeps its verdict, and changing it beyond tolerance loses the pass.

use jiff::ToSpan;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::{Rules, Verdict, check_values, fairly, officially, retrieved, retrieving};

/// The spellings that both rules read, and those that only `fair` rules do.
type Spellings = (Vec<String>, Vec<String>);

#[track_caller]
fn holds<T: Copy>(kind: &str, spell: fn(T) -> Spellings, [expected, near, far]: [T; 3]) {
    let reference = json!(spell(expected).0[0]);
    let (right, wrong) = (spell(near), spell(far));
    check_values(officially, kind, reference.clone(), json!([right.0, wrong.0]));
    let all = |(common, lenient): Spellings| [common, lenient].concat();
    check_values(fairly, kind, reference, json!([all(right), all(wrong)]));
}

fn grouped(number: u32) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", grouped(thousands), number % 1000),
    }
}

fn number(n: u32) -> Spellings {
    (
        vec![n.to_string(), grouped(n), format!("{n}.0")],
        vec![format!("{} orders", grouped(n)), format!("**{n}**.")],
    )
}

fn price(cents: u32) -> Spellings {
    let (whole, part) = (cents / 100, cents % 100);
    let common = vec![
        format!("{whole}.{part:02}"),
        format!("${}.{part:02}", grouped(whole)),
        format!("{whole},{part:02} USD"),
    ];
    (common, vec![format!("about US$ {whole}.{part:02}.")])
}

fn date(days: i32) -> Spellings {
    let day = jiff::civil::date(2001, 1, 1) + days.days();
    let all = |forms: &[&str]| forms.iter().map(|form| day.strftime(form).to_string()).collect();
    (
        all(&["%F", "%-m/%-d/%y", "%A, %B %-d, %Y", "%d-%b-%Y", "%FT08:30:00Z"]),
        all(&["(%b %-d %Y)", "%F 08:30 UTC"]),
    )
}

fn duration(minutes: u32) -> Spellings {
    let (h, m) = (minutes / 60, minutes % 60);
    let common = vec![
        format!("{minutes}min"),
        format!("{h:02}:{m:02}:00"),
        format!("{h} hours, {m} minutes"),
    ];
    (
        common,
        vec![format!("{h}:{m:02}"), format!("about {h} h and {m} min."), format!("PT{h}H{m}M")],
    )
}

fn distance(metres: u32) -> Spellings {
    let (km, miles) = (f64::from(metres) / 1000.0, f64::from(metres) / 1609.344);
    let common = vec![
        format!("{metres}m"),
        format!("{km} km"),
        format!("{} metres", grouped(metres)),
        format!("{miles:.4} mi"),
    ];
    (common, vec![format!("about {km} kms"), format!("{} km {} m", metres / 1000, metres % 1000)])
}

fn point((north, west): (f64, f64)) -> Spellings {
    let common = vec![format!("{north:.7}, -{west:.7}"), format!("{north:.6} -{west:.6}")];
    (common, vec![format!("({north:.5}, -{west:.5})"), format!("{north:.5}° N, {west:.5}° W")])
}

const KINDS: [(&str, &str); 9] = [
    ("string", "a b"),
    ("number", "5"),
    ("currency", "5"),
    ("date", "1/2/23"),
    ("duration", "5h"),
    ("distance", "5m"),
    ("coordinates", "1, 2"),
    ("markdown", "a"),
    ("url", "__GITLAB__/a"),
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn numbers(n in 0..10_000_000_u32, off in 1..1000_u32) {
        holds("number", number, [n, n, n + off]);
    }

    #[test]
    fn prices(cents in 0..100_000_000_u32, off in 11..100_000_u32) {
        holds("currency", price, [cents, cents, cents + off]);
    }

    #[test]
    fn dates(days in 0..10_000, off in 1..800) {
        holds("date", date, [days, days, days + off]);
    }

    #[test]
    fn durations(minutes in 1..600_u32, off in 4..30_u32) {
        holds("duration", duration, [minutes, minutes + minutes / 11, minutes + minutes / 8 + off]);
    }

    #[test]
    fn distances(metres in 20..900_000_u32, off in 101..5000_u32) {
        holds("distance", distance, [metres, metres + metres / 60, metres + metres / 10 + off]);
    }

    #[test]
    fn coordinates(north in 1.0..80.0, west in 1.0..170.0, off in 0.002..5.0) {
        holds("coordinates", point, [(north, west), (north, west), (north, west + off)]);
    }

    #[test]
    fn a_set_of_names(names in prop::collection::btree_set("[B-D][b-d]{7}", 2..6), turn in 0..6_usize) {
        let task = retrieving(json!({}), json!(names));
        let mut respelled: Vec<_> = names.iter().map(|name| format!(" {}™.", name.to_uppercase())).collect();
        respelled.rotate_left(turn % names.len());
        for rules in [officially as Rules, fairly] {
            let verdict = |data: &[String]| rules(&task, &retrieved(json!(data)), &[]);
            prop_assert_eq!(verdict(&respelled), Verdict::Pass);
            prop_assert_eq!(verdict(&respelled[1..]), Verdict::Fail);
            prop_assert_eq!(verdict(&[&respelled[1..], &["Zoe".into()]].concat()), Verdict::Fail);
        }
    }

    /// Each helper also asserts that the verdict explains itself.
    #[test]
    fn no_text_is_an_error(text in r#"\^?[0-9a-z :.,/#?%$()\[\]{}\\|*+"é‐-]{0,24}\$?"#) {
        for (kind, expected) in KINDS {
            let task = retrieving(json!({ "format": kind }), json!([expected]));
            prop_assert_ne!(officially(&task, &retrieved(Value::from(vec![&*text])), &[]), Verdict::Error);
            prop_assert_ne!(fairly(&task, &text, &[]), Verdict::Error);
        }
    }
}
