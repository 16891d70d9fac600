//! What a reply can ask for, and how each call is spelt.

use tiltyard_browser::Action;
use tiltyard_model::{CANNOT_BE_DONE, Lookup, NodeId};

use super::literal::{Argument, Literal};
use crate::memory::{Computation, Operation, Total};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Command {
    Page(Action),
    /// `skip` counts elements, characters or rows, so that a long result can be read in turns.
    LookUp {
        lookup: Lookup,
        skip: usize,
    },
    Find(String),
    ReadTree(NodeId),
    SaveTable {
        name: String,
        id: Option<NodeId>,
    },
    Memory(Operation),
    /// To a page or link by its label, or else along the best route.
    Travel(Option<String>),
    Rate {
        label: String,
        promise: u8,
    },
    Plan(Vec<String>),
    Prefer(Vec<String>),
    Browse {
        goal: String,
        steps: Option<u32>,
    },
    Report(String),
    Conclude(Conclusion),
    AskForHelp(String),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Conclusion {
    Answer(String),
    Infeasible(String),
}

impl Conclusion {
    pub fn answer(text: String) -> Self {
        match text.trim().eq_ignore_ascii_case(CANNOT_BE_DONE) {
            true => Self::Infeasible(String::new()),
            false => Self::Answer(text),
        }
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Answer(text) if text.trim().is_empty() => "Done, with nothing to say.".into(),
            Self::Answer(text) => text.clone(),
            Self::Infeasible(reason) => format!("It cannot be done. {reason}").trim_end().into(),
        }
    }
}

type Build = fn(&Arguments) -> Result<Command, String>;

/// A call's name, its parameters in order, and the command that it makes.
const CALLS: &[(&str, &str, Build)] = &[
    ("query", "selector skip", |a| a.look_up(Lookup::Query { selector: a.text("selector")? })),
    ("read_text", "id skip", |a| a.look_up(Lookup::Text { id: a.whole("id")? })),
    ("read_table", "id skip", |a| a.look_up(Lookup::Table { id: a.whole("id")? })),
    ("find", "words", |a| Ok(Command::Find(a.text("words")?))),
    ("read_tree", "id", |a| Ok(Command::ReadTree(a.whole("id")?.ok_or("`id` is missing")?))),
    ("save_table", "name id", |a| {
        Ok(Command::SaveTable { name: a.text("name")?, id: a.whole("id")? })
    }),
    ("note", "name text", |a| {
        Ok(Command::Memory(Operation::Note { name: a.text("name")?, text: a.text("text")? }))
    }),
    ("forget", "name", |a| Ok(Command::Memory(Operation::Forget(a.text("name")?)))),
    ("add_rows", "name rows", |a| {
        Ok(Command::Memory(Operation::AddRows { name: a.text("name")?, rows: a.rows("rows")? }))
    }),
    (
        "compute",
        "table where distinct group_by sum mean min max count sort top columns into",
        |a| Ok(Command::Memory(Operation::Compute(Box::new(a.computation()?)))),
    ),
    ("calculate", "expression", |a| {
        Ok(Command::Memory(Operation::Calculate(a.text("expression")?)))
    }),
    ("travel", "label", |a| Ok(Command::Travel(a.text("label").ok()))),
    ("rate", "label promise", |a| match a.whole("promise") {
        Ok(Some(promise @ ..=10)) => {
            Ok(Command::Rate { label: a.text("label")?, promise: promise as u8 })
        }
        _ => Err("`promise` must be a whole number from 0 to 10".into()),
    }),
    ("plan", "", |a| Ok(Command::Plan(a.all_texts()))),
    ("prefer", "", |a| Ok(Command::Prefer(a.all_texts()))),
    ("browse", "goal steps", |a| {
        Ok(Command::Browse { goal: a.text("goal")?, steps: a.whole("steps")? })
    }),
    ("report", "text", |a| Ok(Command::Report(a.text("text")?))),
    ("answer", "text", |a| Ok(Command::Conclude(Conclusion::answer(a.get("text").text())))),
    ("infeasible", "reason", |a| {
        Ok(Command::Conclude(Conclusion::Infeasible(a.get("reason").text())))
    }),
    ("ask_for_help", "question", |a| Ok(Command::AskForHelp(a.text("question")?))),
];

fn entry(name: &str) -> Option<&'static (&'static str, &'static str, Build)> {
    let name = match name {
        "stop" | "send_msg_to_user" => "answer",
        "report_infeasible" => "infeasible",
        name => name,
    };
    CALLS.iter().find(|call| call.0 == name)
}

pub(super) fn is_command(name: &str) -> bool {
    entry(name).is_some()
}

/// `None` if no command has this name.
pub(super) fn build(name: &str, given: &[Argument]) -> Option<Result<Command, String>> {
    let (_, parameters, build) = entry(name)?;
    Some(Arguments::bind(parameters, given).and_then(|arguments| build(&arguments)))
}

struct Arguments<'a>(Vec<(&'a str, &'a Literal)>);

impl<'a> Arguments<'a> {
    /// A call without named parameters takes any number of values.
    fn bind(parameters: &'static str, given: &'a [Argument]) -> Result<Self, String> {
        let known: Vec<&str> = parameters.split_whitespace().collect();
        let bind = |(position, (name, value)): (usize, &'a Argument)| match name.as_deref() {
            _ if known.is_empty() => Ok(("", value)),
            Some(name) if known.contains(&name) => Ok((name, value)),
            _ if known.len() == 1 && given.len() == 1 => Ok((known[0], value)),
            None if position < known.len() => Ok((known[position], value)),
            Some(name) => Err(format!("there is no `{name}`, only {}", known.join(", "))),
            None => Err(format!("there are too many values; it takes {}", known.join(", "))),
        };
        given.iter().enumerate().map(bind).collect::<Result<_, _>>().map(Self)
    }

    fn get(&self, name: &str) -> &Literal {
        self.0.iter().find(|it| it.0 == name).map_or(&Literal::None, |it| it.1)
    }

    fn text(&self, name: &str) -> Result<String, String> {
        let text = self.get(name).text();
        if text.trim().is_empty() { Err(format!("`{name}` is missing")) } else { Ok(text) }
    }

    fn all_texts(&self) -> Vec<String> {
        self.0.iter().flat_map(|(_, value)| value.texts()).collect()
    }

    fn whole(&self, name: &str) -> Result<Option<u32>, String> {
        let Ok(text) = self.text(name) else { return Ok(None) };
        let number = text.trim_matches(['[', ']', ' ']).parse();
        number.map(Some).map_err(|_| format!("`{name}` must be a whole number"))
    }

    fn look_up(&self, lookup: Lookup) -> Result<Command, String> {
        Ok(Command::LookUp { lookup, skip: self.whole("skip")?.unwrap_or(0) as usize })
    }

    fn rows(&self, name: &str) -> Result<Vec<Vec<(String, String)>>, String> {
        let row = |row: &Literal| match row {
            Literal::Map(cells) => Ok(cells.iter().map(|it| (it.0.clone(), it.1.text())).collect()),
            _ => {
                Err(format!(r#"`{name}` must be a list such as [{{"Name": "A", "Price": "$2"}}]"#))
            }
        };
        match self.get(name) {
            Literal::List(rows) => rows.iter().map(row).collect(),
            one => Ok(vec![row(one)?]),
        }
    }

    fn computation(&self) -> Result<Computation, String> {
        let texts = |name| self.get(name).texts();
        let totals = Total::ALL
            .into_iter()
            .flat_map(|total| texts(total.name()).into_iter().map(move |column| (total, column)));
        let conditions = match self.get("where") {
            Literal::Map(pairs) => {
                pairs.iter().map(|(column, it)| format!("{column} = {}", it.text())).collect()
            }
            other => other.texts(),
        };
        Ok(Computation {
            table: self.text("table")?,
            conditions,
            distinct: match self.get("distinct") {
                Literal::None | Literal::Bool(false) => None,
                Literal::Bool(true) => Some(Vec::new()),
                columns => Some(columns.texts()),
            },
            group_by: texts("group_by"),
            totals: totals.collect(),
            sort: texts("sort"),
            top: self.whole("top")?.map(|top| top as usize),
            columns: texts("columns"),
            into: self.text("into").ok(),
        })
    }
}
