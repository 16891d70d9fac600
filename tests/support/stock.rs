//! Writes made-up results straight into a data folder, far sooner than a browser could make them.
//! They have no steps.
#![allow(dead_code, reason = "each user needs only a part")]

use std::path::Path;

use rusqlite::{Connection, Params, params};
use serde_json::{Value, json};

/// What it wrote is saved when it is dropped.
pub struct Stock {
    db: Connection,
    serial: u64,
}

/// A run, a participant, or a person outside any study.
#[derive(Clone, Default)]
pub struct Who {
    pub name: String,
    pub kind: &'static str,
    pub run: Option<String>,
    pub participant: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Made<'a> {
    pub suite: Suite,
    /// The task is `t{template}-{instance}`. Its template's number decides its site and its kind.
    pub template: usize,
    pub instance: usize,
    pub repeat: u32,
    pub verdict: &'a str,
    pub ending: &'a str,
    pub answer: &'a str,
    pub mode: &'a str,
    pub seconds: u32,
}

#[derive(Clone, Copy)]
pub struct Suite {
    /// Also its hash.
    pub name: &'static str,
    pub rules: &'static str,
}

pub const SUITE: Suite = Suite { name: "errands", rules: "fair" };
const SITES: [&str; 6] = ["shop", "admin", "forum", "code", "maps", "wiki"];
const KINDS: [&str; 5] = ["find", "change", "navigate", "change", "impossible"];

impl Made<'_> {
    pub fn at(template: usize, passed: bool) -> Self {
        Self {
            suite: SUITE,
            template,
            instance: 0,
            repeat: 0,
            verdict: if passed { "pass" } else { "fail" },
            ending: "answered",
            answer: "Seven mugs, all of them blue.",
            mode: "measured",
            seconds: 60,
        }
    }
}

impl Who {
    pub fn person(name: &str) -> Self {
        Self { name: name.into(), kind: "human", ..Self::default() }
    }
}

impl Stock {
    pub fn open(data: &Path) -> Self {
        drop(tiltyard_store::Store::open(data).unwrap());
        let db = Connection::open(data.join("tiltyard.db")).unwrap();
        db.execute_batch("BEGIN").unwrap();
        let serial = db.query_row("SELECT count(*) FROM attempts", [], |row| row.get::<_, u32>(0));
        Self { serial: u64::from(serial.unwrap()) << 20, db }
    }

    pub fn sql(&self, sql: &str, values: impl Params) {
        self.db.prepare_cached(sql).unwrap().execute(values).unwrap();
    }

    /// They rise, as real ones do.
    pub fn id(&mut self) -> String {
        self.serial += 1;
        format!("01900000-0000-7000-8000-{:012x}", self.serial)
    }

    pub fn study(&mut self, name: &str, suite: Suite) -> String {
        let mut design = json!(tiltyard_study::Design::default());
        design["name"] = json!(name);
        design["questions"] = json!([{"id": "web", "text": "How often online?", "choices": []}]);
        let protocol = json!({
            "design": design, "suite_hash": suite.name, "rules": suite.rules, "tasks": [],
            "practice": [], "left_out": [],
        });
        let id = self.id();
        self.sql(
            "INSERT INTO studies (id, name, protocol, hash, suite, suite_hash, created_at_ms, frozen_at_ms)
             VALUES (?1, ?2, ?3, ?1, ?4, ?4, 0, 0)",
            params![id, name, protocol.to_string(), suite.name],
        );
        id
    }

    pub fn participant(&mut self, study: &str, code: &str) -> Who {
        let id = self.id();
        self.sql(
            r#"INSERT INTO participants (id, study_id, code, seat, pilot, scripted, known_templates,
                 background, started_at_ms, consented_at_ms, finished_at_ms)
               VALUES (?1, ?2, ?3, (SELECT count(*) FROM participants WHERE study_id = ?2), 0, 0,
                 '[]', '{"web":"Daily"}', 0, 0, 0)"#,
            params![id, study, code],
        );
        Who { participant: Some(id), ..Who::person(code) }
    }

    pub fn run(&mut self, agent: &str, suite: Suite, study: Option<&str>) -> Who {
        let id = self.id();
        self.sql(
            "INSERT INTO runs (id, actor, actor_kind, suite, suite_hash, started_at_ms, is_open)
             VALUES (?1, ?2, 'agent', ?3, ?3, 1800000000000, 0)",
            params![id, agent, suite.name],
        );
        if let Some(study) = study {
            self.sql("INSERT INTO study_runs (run_id, study_id) VALUES (?, ?)", params![id, study]);
        }
        Who { name: agent.into(), kind: "agent", run: Some(id), participant: None }
    }

    /// Gives its id.
    pub fn attempt(&mut self, who: &Who, made: Made<'_>) -> String {
        let Made { suite: Suite { name: suite, rules }, verdict, ending, mode, .. } = made;
        let (id, template) = (self.id(), format!("t{}", made.template));
        let task = format!("{template}-{}", made.instance);
        let (site, kind) = (SITES[made.template % 6], KINDS[made.template % 5]);
        let intent =
            format!("On the {site} site, find the newest order of {task} and give its total.");
        let (repeat, ms) = (who.run.as_ref().map(|_| made.repeat), made.seconds * 1000);
        if who.run.is_some() {
            let slot = params![who.run, task, repeat, self.serial as i64];
            self.sql("INSERT OR IGNORE INTO slots VALUES (?, ?, ?, ?)", slot);
        }
        self.sql(
            "INSERT INTO attempts (id, run_id, repeat, actor, actor_kind, suite, suite_hash, task_id,
               template, task_kind, intent, mode, rules, started_at_ms, elapsed_ms, steps, cost_usd,
               ending, verdict, progress, side_effects)
             VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6, ?7, ?8, ?9, ?10, ?11, ?12, 1800000000000, ?13,
               ?13 / 10000, iif(?5 = 'agent', 0.25, NULL), ?14, ?15, ?15 = 'pass', 0)",
            params![
                id, who.run, repeat, who.name, who.kind, suite, task, template, kind, intent, mode,
                rules, ms, ending, verdict
            ],
        );
        let revision = format!("{suite}/{task}");
        let definition = format!(
            r#"{{"id":"{task}","template":"{template}","sites":["{site}"],"intent":"{intent}",
            "kind":"{kind}","covers":[],"start_urls":["http://{site}.test/"],"logins":[],"checks":[]}}"#
        );
        self.sql("INSERT OR IGNORE INTO tasks VALUES (?, ?)", [&revision, &definition]);
        let evidence =
            json!({"answer": made.answer, "url": "http://shop.test/orders", "readings": {}});
        self.sql(
            "INSERT INTO attempt_details (attempt_id, task_revision, conditions, evidence)
             VALUES (?, ?, ?, ?)",
            [&id, &revision, &conditions(who, made, site), &evidence.to_string()],
        );
        self.verdict(&id, "ending", rules, verdict, None);
        if who.participant.is_some() {
            self.sql(
                "INSERT INTO trials (attempt_id, participant_id, practice, position, outcome,
                   active_ms, idle_ms, confidence, difficulty)
                 VALUES (?1, ?2, ?3 = 'practice', ?4, CASE ?5 WHEN 'fault' THEN 'broken'
                   WHEN 'infeasible' THEN 'impossible' WHEN 'abandoned' THEN 'gave_up' ELSE ?5 END,
                   ?6 - 1000, 1000, 4, 2)",
                params![id, who.participant, mode, self.serial as i64, ending, ms],
            );
        }
        id
    }

    pub fn verdict(
        &mut self,
        attempt: &str,
        source: &str,
        rules: &str,
        verdict: &str,
        basis: Option<&Value>,
    ) {
        let checks = format!(
            r#"[{{"label":"The answer","verdict":"{verdict}","expected":"7","actual":"{attempt}"}}]"#
        );
        let id = self.id();
        self.sql(
            "INSERT INTO verdicts (id, attempt_id, source, given_at_ms, rules, verdict, checks, basis)
             VALUES (?, ?, ?, 0, ?, ?, ?, ?)",
            params![id, attempt, source, rules, verdict, checks, basis.map(Value::to_string)],
        );
    }

    /// Of one attempt or of all of theirs. A later call on the same stands.
    pub fn exclude(&mut self, who: &Who, attempt: Option<&str>, excluded: bool) {
        let id = self.id();
        self.sql(
            "INSERT INTO exclusions (id, participant_id, attempt_id, excluded, reason, given_at_ms)
             VALUES (?, ?, ?, ?, 'Rushed', ?)",
            params![id, who.participant, attempt, excluded, self.serial as i64],
        );
    }
}

impl Drop for Stock {
    fn drop(&mut self) {
        self.db.execute_batch("COMMIT").unwrap();
    }
}

/// People are in the window with a time limit, and agents in Chromium with a step limit too.
fn conditions(who: &Who, Made { mode, suite, .. }: Made<'_>, site: &str) -> String {
    let (browser, steps) =
        if who.kind == "agent" { ("chromium 140", "30") } else { ("webview", "null") };
    format!(
        r#"{{"mode":"{mode}","rules":"{}","limits":{{"steps":{steps},"seconds":600,"webarena_repeats":false}},
        "viewport":{{"width":1280,"height":720}},"browser":"{browser}","harness":"0.1.0",
        "sites":[{{"name":"{site}","version":"seed 0, {site} r1","shared_state":false}}]}}"#,
        suite.rules
    )
}
