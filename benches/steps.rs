//! An outside agent's steps in the built-in shop, where they change rows and set checks off.

use serde_json::{Value, json};

use crate::{
    SHOP_TASKS,
    report::{Target, report, timed},
    support::{Served, Tiltyard, text, wait_until},
};

const MOST_RECORDING_PERCENT: f64 = 10.0;

#[derive(Default)]
struct Samples {
    starts: Vec<f64>,
    steps: Vec<f64>,
    /// What live checks and storing add to the rest of each step.
    recording_percents: Vec<f64>,
}

pub fn measure(tiltyard: &Tiltyard, tasks: &[Value], browser: &str) -> bool {
    let ids = tasks.iter().map(|task| text(&task["id"])).collect::<Vec<_>>().join(",");
    let solutions = solve(tiltyard, &["--browser", browser, "--ids", &ids]);
    let mut serve = tiltyard.command(&["serve", SHOP_TASKS, "--browser", browser]);
    serve.env("TILTYARD_LOG", "warn,step=debug");
    let served = Tiltyard::start_as(serve);

    let Samples { starts, steps, recording_percents } = replay(&served, &solutions, &["tree"]);
    let met = report(&format!("agent step, {browser}"), steps, Some(Target::Median(150.0)))
        & report(
            &format!("% added by recording and checks, {browser}"),
            recording_percents,
            Some(Target::Median(MOST_RECORDING_PERCENT)),
        );
    let steps = replay(&served, &solutions, &["tree", "screenshot"]).steps;
    report(&format!("agent step with screenshot, {browser}"), steps, None);
    report(&format!("new attempt to first observation, {browser}"), starts, None);
    met
}

/// Each task's id, with the actions that its solution took.
pub fn solve(tiltyard: &Tiltyard, flags: &[&str]) -> Vec<(Value, Vec<String>)> {
    let attempts = tiltyard.lines(&[&["run", SHOP_TASKS, "--agent", "solution"], flags].concat());
    attempts.iter().map(|line| (line["task"].clone(), tiltyard.actions(&line["attempt"]))).collect()
}

/// Sends the actions again over HTTP, as an outside agent would. The last step of each attempt,
/// which ends it, is not timed.
fn replay(served: &Served, solutions: &[(Value, Vec<String>)], observe: &[&str]) -> Samples {
    let mut samples = Samples::default();
    for (task, actions) in solutions {
        let begin = || served.begin(json!({"task": task, "observe": observe}));
        let mut attempt = timed(&mut samples.starts, begin);
        take_recording_ms(served);
        let (stop, actions) = actions.split_last().unwrap();
        for action in actions {
            timed(&mut samples.steps, || {
                assert_eq!(attempt.step(action)["error"], Value::Null, "{task}: {action}")
            });
            let (whole, added) = (samples.steps.last().unwrap(), take_recording_ms(served));
            samples.recording_percents.push(100.0 * added / (whole - added));
        }
        assert_eq!(attempt.step(stop)["verdict"], "pass", "{task}");
        take_recording_ms(served);
    }
    samples
}

/// Of the step that has just been answered, from its line such as `checks=0.3ms store=4.1ms`.
fn take_recording_ms(served: &Served) -> f64 {
    let is_recording = |line: &String| line.starts_with("checks=");
    wait_until("the step is logged", || served.timings.lock().unwrap().iter().any(is_recording));
    let line = served.timings.lock().unwrap().drain(..).find(is_recording).unwrap();
    line.split(' ').map(|phase| milliseconds(phase.split_once('=').unwrap().1)).sum()
}

fn milliseconds(duration: &str) -> f64 {
    let units = [("ns", 1e-6), ("µs", 1e-3), ("ms", 1.0), ("s", 1e3)];
    let read = |(unit, ms)| Some(duration.strip_suffix(unit)?.parse::<f64>().ok()? * ms);
    units.into_iter().find_map(read).unwrap()
}
