//! Charts as inline SVG. Places are percentages, so a chart fits any width and its text keeps its size.

use askama::Template;

use super::{cell::Unit, who::Who};

/// How many series have a colour and a dash of their own.
pub(super) const SERIES: usize = 8;

const MOST_POINTS: usize = 120;

const TIMES: [(f64, &str); 13] = [
    (0.01, "10 ms"),
    (0.1, "0.1 s"),
    (0.3, "0.3 s"),
    (1.0, "1 s"),
    (3.0, "3 s"),
    (10.0, "10 s"),
    (30.0, "30 s"),
    (60.0, "1 min"),
    (180.0, "3 min"),
    (600.0, "10 min"),
    (1800.0, "30 min"),
    (7200.0, "2 h"),
    (86_400.0, "24 h"),
];

/// An estimate with its interval, on a line from 0 to 1, or from −1 to 1 for a difference.
#[derive(Clone, Template)]
#[template(path = "plot.html")]
pub(super) struct Plot {
    pub value: f64,
    pub interval: [f64; 2],
    /// Drawn as a band behind the interval.
    pub wilson: Option<[f64; 2]>,
    pub unit: Unit,
    pub series: usize,
    /// Drawn hollow, since it rests on too little.
    pub weak: bool,
}

#[derive(Template)]
#[template(path = "chart.html")]
pub(super) struct Chart {
    title: &'static str,
    x_label: &'static str,
    ticks: Vec<(String, String)>,
    lines: Vec<Line>,
}

pub(super) struct Series {
    pub who: Who,
    pub index: usize,
    /// By rising x. Each y is a share.
    pub points: Vec<[f64; 2]>,
}

struct Line {
    who: Who,
    index: usize,
    path: String,
    dots: Vec<[String; 2]>,
    /// Its text alternative.
    summary: String,
}

impl Plot {
    fn is_difference(&self) -> bool {
        matches!(self.unit, Unit::Points)
    }

    fn at(&self, value: f64) -> String {
        let share = if self.is_difference() { (value + 1.0) / 2.0 } else { value };
        format!("{}%", place(share))
    }

    fn dot(&self) -> String {
        self.at(self.value)
    }

    fn line(&self) -> [String; 2] {
        self.interval.map(|end| self.at(end))
    }

    fn band(&self) -> Option<[String; 2]> {
        Some(self.wilson?.map(|end| self.at(end)))
    }

    fn summary(&self) -> String {
        let (value, interval) = (self.unit.show(self.value), self.unit.show_range(self.interval));
        let unit = if self.is_difference() { " points" } else { "" };
        format!("{value}{unit}, 95% interval {interval}")
    }

    pub fn scale(&self) -> [&'static str; 3] {
        if self.is_difference() { ["−100", "0", "+100"] } else { ["0%", "50%", "100%"] }
    }
}

impl Chart {
    /// Steps over a logarithmic axis, since an agent may take a second and a person ten minutes.
    pub fn over_time(series: Vec<Series>) -> Option<Self> {
        let times = || series.iter().flat_map(|it| &it.points).map(|[seconds, _]| *seconds);
        let longest = times().reduce(f64::max)?;
        let shortest = times().filter(|seconds| *seconds > 0.0).fold(longest, f64::min);
        let first = TIMES.iter().rposition(|(time, _)| *time < shortest).unwrap_or(0);
        let first = first.min(TIMES.len() - 2);
        let last = TIMES.iter().position(|(time, _)| *time >= longest).unwrap_or(TIMES.len() - 1);
        let ticks = &TIMES[first..=last.max(first + 1)];
        let (from, to) = (ticks[0].0, ticks[ticks.len() - 1].0);
        let x = |seconds: f64| place((seconds.max(from) / from).ln() / (to / from).ln());
        let line = |Series { who, index, points }: Series| {
            let [seconds, rate] = *points.last()?;
            // Counted from the end, so that the line reaches its final height.
            let kept = points.iter().rev().step_by(points.len().div_ceil(MOST_POINTS));
            let steps = kept.rev().map(|[at, rate]| format!("H{}V{}", x(*at), place(1.0 - rate)));
            let path = format!("M0 100{}H100", String::from_iter(steps));
            let (rate, time) = (Unit::Share.show(rate), Unit::Seconds.show(seconds));
            let summary = format!("{} reaches {rate} by {time}.", who.in_words());
            Some(Line { who, index, path, dots: Vec::new(), summary })
        };
        Some(Self {
            title: "Success against time allowed",
            x_label: "Time allowed for a task (logarithmic)",
            ticks: ticks.iter().map(|(time, label)| (x(*time), (*label).into())).collect(),
            lines: series.into_iter().filter_map(line).collect(),
        })
    }

    /// Absent unless some task was attempted more than once.
    pub fn over_repeats(title: &'static str, series: Vec<Series>) -> Option<Self> {
        let most = series.iter().map(|it| it.points.len()).max().filter(|most| *most > 1)?;
        let x = |k: f64| place((k - 1.0) / (most - 1) as f64);
        let line = |Series { who, index, points }: Series| {
            let dots = Vec::from_iter(points.iter().map(|[k, rate]| [x(*k), place(1.0 - rate)]));
            let path = Vec::from_iter(dots.iter().map(|dot| dot.join(" "))).join("L");
            let values =
                points.iter().map(|[k, rate]| format!("{} at k = {k}", Unit::Share.show(*rate)));
            let summary = format!("{}: {}.", who.in_words(), Vec::from_iter(values).join(", "));
            Line { who, index, path: format!("M{path}"), dots, summary }
        };
        Some(Self {
            title,
            x_label: "Attempts at a task, k",
            ticks: (1..=most).map(|k| (x(k as f64), k.to_string())).collect(),
            lines: series.into_iter().filter(|it| !it.points.is_empty()).map(line).collect(),
        })
    }
}

fn place(share: f64) -> String {
    format!("{:.1}", share.clamp(0.0, 1.0) * 100.0)
}
