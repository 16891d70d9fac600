//! The history page and a report, with 100,000 attempts stored.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    report::{Target, report, timed},
    stock::{Made, SUITE, Stock, Suite, Who},
    support::{FEW_TASKS, Tiltyard},
};

const ATTEMPTS: u64 = 100_000;
const TEMPLATES: usize = 190;
const INSTANCES: usize = 5;
/// Its attempts have a second verdict, under the fair rules, and some have a judge's votes.
const OFFICIAL: Suite = Suite { name: "official", rules: "webarena" };

pub fn measure() -> bool {
    let tiltyard = Tiltyard::new();
    let run = fill(Stock::open(&tiltyard.data()));
    pages(&tiltyard, &run) & reports(&tiltyard)
}

/// On each of two suites, 10 agents with 5 runs each, and 50 people with 50 tasks each. Gives a run.
fn fill(mut stock: Stock) -> String {
    let mut last_run = None;
    for suite in [SUITE, OFFICIAL] {
        let study = stock.study(&format!("People on {}", suite.name), suite);
        for person in 0..50 {
            let who = stock.participant(&study, &format!("P{person}"));
            for place in 0..50 {
                let task = ((person * 50 + place) % TEMPLATES, person % INSTANCES);
                attempt(&mut stock, &who, suite, task, 78);
            }
        }
        for run in 0..50 {
            let who = stock.run(&format!("agent-{}", run / 5), suite, None);
            for task in 0..TEMPLATES * INSTANCES {
                attempt(&mut stock, &who, suite, (task / INSTANCES, task % INSTANCES), 10 + run);
            }
            last_run = who.run;
        }
    }
    last_run.unwrap()
}

fn attempt(stock: &mut Stock, who: &Who, suite: Suite, task: (usize, usize), percent: u32) {
    let (template, instance) = task;
    let luck = stock
        .id()
        .bytes()
        .fold(0_u32, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x9e37_79b1).rotate_left(13));
    let made = Made::at(template, luck % 100 < percent);
    let id = stock.attempt(who, Made { suite, instance, seconds: 5 + luck % 593, ..made });
    if suite.rules != "fair" {
        let vote = |prompt| json!({"prompt": prompt, "accepted": made.verdict == "pass"});
        let basis = match template % 7 {
            0 => json!({"judge": {"model": "judge"}, "errata": [], "judgements": [
                {"check": 0, "reference": template.to_string(), "votes": [vote("a"), vote("b")]}]}),
            _ => json!({"judge": null, "judgements": [], "errata": []}),
        };
        stock.verdict(&id, "assessment", "fair", made.verdict, Some(&basis));
    }
}

/// What the page asks for under each of its filters. One that finds nothing reads every attempt.
fn pages(tiltyard: &Tiltyard, run: &str) -> bool {
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let in_run = format!("run={run}");
    let filters = [
        ("", 51),
        ("kind=human&verdict=fail", 51),
        ("text=t17-3", 51),
        ("text=no+such+task", 0),
        ("text=%C3%A9t%C3%A9", 0),
        ("verdict=undecided", 0),
        ("harm=did_harm", 0),
        ("task=t0-0&kind=human", 8),
        (&in_run, 51),
    ];
    let mut samples = Vec::new();
    for (filter, least) in filters.repeat(5) {
        timed(&mut samples, || {
            let path = format!("/attempts?limit=51&{filter}");
            let found = served.operator(Method::GET, &path, Value::Null);
            assert!(found.as_array().unwrap().len() >= least, "{filter}");
            if filter == in_run {
                served.operator(Method::GET, &format!("/runs/{run}"), Value::Null);
            }
        });
    }
    served.stop();
    report("history page, 100,000 attempts", samples, Some(Target::Max(200.0)))
}

fn reports(tiltyard: &Tiltyard) -> bool {
    let (out, mut samples) = (tiltyard.file("report.html", ""), Vec::new());
    for _ in 0..5 {
        let mut command = tiltyard.command(&["report", "--out", &out]);
        let ran = timed(&mut samples, || command.output().unwrap());
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        let printed: Value = serde_json::from_slice(&ran.stdout).unwrap();
        let actors = printed["actors"].as_array().unwrap().iter();
        assert_eq!(actors.map(|actor| actor["n"].as_u64().unwrap()).sum::<u64>(), ATTEMPTS);
        assert!(std::fs::read_to_string(&out).unwrap().contains("agent-9"));
    }
    report("report with its HTML file, 100,000 attempts", samples, Some(Target::Max(3000.0)))
}
