//! Writes a design as a study file, with a comment on each field.

use std::fmt::Display;

use toml::Value;

use crate::{
    Design, Method, Question, Sampling,
    reading::{KINDS, METHODS, RULES},
};

const INSTRUCTIONS: &str = "\
You will be given tasks to do on practice websites, one at a time. Nothing on them is real, so you \
cannot break or buy anything.

Work as you normally would, using only the sites shown. Some tasks cannot be done; if you find that \
one cannot, say so. You may take a break at any time.";

const CONSENT: &str = "\
This study measures how people do everyday tasks on websites. It records what you click and type \
on those sites, pictures of their pages, your timings and your answers, under a code and not under \
your name. Do not type anything personal.

Taking part is voluntary. You may stop at any time, and have your data erased by giving your code \
to the person who runs the study.";

impl Design {
    /// Where a new study starts from.
    pub fn example() -> Self {
        let choices = ["Less than an hour", "1 to 4 hours", "More than 4 hours"];
        let question = Question {
            id: "web_use".into(),
            text: "How long do you use the web on a usual day?".into(),
            choices: choices.map(Into::into).into(),
        };
        Self {
            name: "Human baseline".into(),
            instructions: INSTRUCTIONS.into(),
            consent: CONSENT.into(),
            questions: vec![question],
            ..Self::default()
        }
    }

    pub fn to_toml(&self) -> String {
        let mut file = File("# A Tiltyard study. Add it with `tiltyard study add FILE`.\n".into());
        file.put("", "name", text(&self.name));
        file.put(
            "builtin, webarena, webarena-verified, a pack, or the path of a task file or template folder.",
            "suite",
            text(&self.suite),
        );
        file.put("Picks the built-in world.", "seed", seed(self.seed));
        let rules = self.rules.map(|rules| word(&RULES, rules));
        file.maybe(
            "fair, webarena or verified. The default is the suite's own.",
            "rules",
            rules,
            "\"fair\"",
        );
        file.put("How many people share the tasks.", "participants", self.participants);
        file.put("How many of them take each task.", "attempts_per_task", self.attempts_per_task);
        file.put(
            "For each task, for people and agents.",
            "time_limit_seconds",
            self.time_limit_seconds,
        );
        file.maybe(
            "For agents alone. The default is none, as for people.",
            "agent_step_limit",
            self.agent_step_limit,
            "100",
        );
        let (width, height) = (self.viewport.width, self.viewport.height);
        file.put(
            "The page's size.",
            "viewport",
            format!("{{ width = {width}, height = {height} }}"),
        );
        file.put(
            "Ids from `tiltyard tasks list`. Everyone does these first, and their templates are not measured.",
            "practice",
            list(&self.practice),
        );
        file.put(
            "A guess at people's success rate, for the projection.",
            "expected_percent",
            self.expected_percent,
        );
        file.put(
            "A guess at a task's time, for the projection.",
            "expected_seconds",
            self.expected_seconds,
        );
        file.put("Shown before the first task.", "instructions", text(&self.instructions));
        file.put(
            "Nobody begins without agreeing to this. Use the words that your ethics board approved.",
            "consent",
            text(&self.consent),
        );
        file.sampling(&self.sampling);
        for Question { id, text: asked, choices } in &self.questions {
            let (id, asked, choices) = (text(id), text(asked), list(choices));
            file.0 += &format!(
                "\n# A background question. With no choices, the answer is free text.\n\
                 [[question]]\nid = {id}\ntext = {asked}\nchoices = {choices}\n"
            );
        }
        file.0
    }
}

struct File(String);

impl File {
    fn put(&mut self, comment: &str, key: &str, value: impl Display) {
        let comment = if comment.is_empty() { String::new() } else { format!("\n# {comment}\n") };
        self.0 += &format!("{comment}{key} = {value}\n");
    }

    /// An absent value is shown by an example in a comment.
    fn maybe(&mut self, comment: &str, key: &str, value: Option<impl Display>, example: &str) {
        match value {
            Some(value) => self.put(comment, key, value),
            None => self.put(comment, &format!("# {key}"), example),
        }
    }

    fn sampling(
        &mut self,
        Sampling { method, size, ids, sites, kinds, skip, seed: lots }: &Sampling,
    ) {
        self.0 += "\n[sampling]";
        self.put(
            "per_template: one task of each template. stratified: `size` tasks, in proportion to\n\
             # each site and kind. listed: the tasks in `ids`. Chains are left out.",
            "method",
            word(&METHODS, *method),
        );
        if *method == Method::Listed || !ids.is_empty() {
            self.put("", "ids", list(ids));
        }
        let kinds = Vec::from_iter(kinds.iter().map(|&kind| word(&KINDS, kind)));
        let kinds = (!kinds.is_empty()).then_some(Value::Array(kinds));
        let sites = (!sites.is_empty()).then(|| list(sites));
        self.maybe("How many tasks to draw.", "size", *size, "100");
        self.maybe("Only tasks that need no other sites.", "sites", sites, r#"["shop", "forum"]"#);
        self.maybe(
            "Only these of find, navigate, change and impossible.",
            "kinds",
            kinds,
            r#"["find"]"#,
        );
        let skip = (!skip.is_empty()).then(|| list(skip));
        self.maybe("Tasks that are never drawn.", "skip", skip, r#"["shop/reorder-canceled.0"]"#);
        self.put("Decides the sample, who gets which task, and their order.", "seed", seed(*lots));
    }
}

fn text(text: &str) -> Value {
    text.into()
}

fn list(items: &[String]) -> Value {
    items.to_vec().into()
}

fn word<T: PartialEq>(words: &[(&str, T)], value: T) -> Value {
    text(words.iter().find(|(_, meant)| *meant == value).map_or("", |(word, _)| word))
}

fn seed(seed: u64) -> Value {
    i64::try_from(seed).map_or_else(|_| seed.to_string().into(), Value::Integer)
}
