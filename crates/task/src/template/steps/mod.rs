//! A template's solution, and the parameters that it uses.

mod roles;
mod selector;
mod verb;

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;
use tiltyard_model::{BrowserCommand, Condition, Gesture, Instruction, ReadFrom};

use super::draw::variable_name;
use super::{Address, Text};
use crate::fields::{Field, Table};
use crate::slots::{self, Variables, doubts};
use crate::{Place, Problems, did_you_mean};

#[derive(Debug, Clone)]
pub(super) struct Steps {
    pub instructions: Vec<Instruction>,
    /// The names that it uses and never sets, each with its first use.
    pub parameters: BTreeMap<String, Place>,
    variables: BTreeSet<String>,
    in_single_braces: Vec<(String, Place)>,
}

impl Steps {
    pub fn read(field: &Field, sites: &[String]) -> Option<Self> {
        let table = field.table()?;
        let mut parser = Parser { sites, ..Parser::default() };
        let instructions = table.required("steps", |steps| parser.steps(steps));
        table.refuse_unknown_keys();
        parser.used.retain(|name, _| !parser.set.contains(name));
        let Parser { used: parameters, set: variables, in_single_braces, .. } = parser;
        Some(Self { instructions: instructions?, parameters, variables, in_single_braces })
    }

    /// A name that is no parameter may be one of the solution's own variables, misspelt.
    pub fn or_variable(&self, name: &str, mut problems: Problems) -> Problems {
        let near = did_you_mean(name, self.variables.iter().map(String::as_str));
        for problem in problems.0.iter_mut().filter(|it| it.message.starts_with("unknown")) {
            problem.hint = near.clone().or(problem.hint.take());
        }
        problems
    }

    pub fn warn_of_single_braces(&self, parameters: &Variables) {
        for (name, place) in &self.in_single_braces {
            if parameters.contains_key(name) || self.variables.contains(name) {
                doubts::warn_of_single_braces(name, place);
            }
        }
    }
}

const BROWSER_COMMANDS: [(&str, BrowserCommand); 6] = [
    ("back", BrowserCommand::Back),
    ("forward", BrowserCommand::Forward),
    ("new_tab", BrowserCommand::NewTab),
    ("close_tab", BrowserCommand::CloseTab),
    ("scroll_down", BrowserCommand::ScrollDown),
    ("scroll_up", BrowserCommand::ScrollUp),
];
const LONGEST_WAIT_MS: u32 = 10_000;

#[derive(Default)]
struct Parser<'a> {
    sites: &'a [String],
    used: BTreeMap<String, Place>,
    set: BTreeSet<String>,
    in_single_braces: Vec<(String, Place)>,
    /// How many loops the current step is inside.
    loops: usize,
}

impl Parser<'_> {
    fn steps(&mut self, field: &Field) -> Option<Vec<Instruction>> {
        field.several(|step| {
            let (verb, table) = (verb::of(step)?, step.table()?);
            let instruction = self.instruction(verb, &table.get(verb)?, &table);
            table.refuse_unknown_keys();
            instruction
        })
    }

    /// Asks `table` for all of the verb's keys before giving up, so that none seems unknown.
    fn instruction(&mut self, verb: &str, main: &Field, table: &Table) -> Option<Instruction> {
        Some(match verb {
            "press" => {
                let on = table.optional("on", |on| self.selector_table(on));
                let key = self.text(main)?;
                match on {
                    Some(on) => Instruction::Act { on, gesture: Gesture::Press(key) },
                    None => Instruction::Press(key),
                }
            }
            "goto" => {
                let Address { site, path } = Address::read(main, self.sites)?;
                Instruction::Goto { site, path: self.noted(path) }
            }
            "browser" => Instruction::Browser(main.choice("command", &BROWSER_COMMANDS)?),
            "tab" => Instruction::FocusTab(self.text(main)?),
            "dialog" => {
                let text = table.optional("text", |text| self.text(text));
                let accept = main.choice("reply", &[("accept", true), ("dismiss", false)])?;
                Instruction::Dialog { accept, text }
            }
            "wait" => Instruction::Wait { ms: main.whole(1..=LONGEST_WAIT_MS)? },
            "read" => self.read(main, table)?,
            "set" => {
                let expression = table.required("to", |to| self.expression(to));
                Instruction::Set { variable: self.variable(main)?, expression: expression? }
            }
            "if" => {
                let condition = self.condition(main);
                let then = table.required("do", |steps| self.steps(steps));
                let otherwise = table.optional("else", |steps| self.steps(steps));
                let otherwise = otherwise.unwrap_or_default();
                Instruction::If { condition: condition?, then: then?, otherwise }
            }
            "while" => {
                let (condition, body) = (self.condition(main), self.body(table));
                Instruction::While { condition: condition?, body: body? }
            }
            "for" => {
                let list = table.required("of", |of| self.expression(of));
                let (variable, body) = (self.variable(main), self.body(table));
                Instruction::For { variable: variable?, list: list?, body: body? }
            }
            "pages" => {
                let (next, body) = (self.selector_table(main), self.body(table));
                Instruction::Pages { next: next?, body: body? }
            }
            "break" if self.loops == 0 => {
                return main.refuse_with(
                    "is not inside a loop",
                    "move it into a `while`, `for` or `pages`",
                );
            }
            "break" => Instruction::Break(self.condition(main)?),
            "expect" => Instruction::Expect(self.condition(main)?),
            "answer" => Instruction::Answer(self.text(main)?),
            "impossible" => Instruction::Impossible(self.text(main)?),
            _ => {
                let (on, gesture) = (self.selector(Some(main), table), self.gesture(verb, table));
                Instruction::Act { on, gesture: gesture? }
            }
        })
    }

    fn gesture(&mut self, verb: &str, table: &Table) -> Option<Gesture> {
        let mut text = |key| table.required(key, |text| self.text(text));
        Some(match verb {
            "hover" => Gesture::Hover,
            "check" => Gesture::Check,
            "uncheck" => Gesture::Uncheck,
            "fill" => Gesture::Fill { enter: table.flag("enter"), text: text("text")? },
            "type" => Gesture::Type { enter: table.flag("enter"), text: text("text")? },
            "upload" => Gesture::Upload(text("file")?),
            "select" => Gesture::Select(table.need("option")?.several(|label| self.text(label))?),
            _ => Gesture::Click,
        })
    }

    fn read(&mut self, main: &Field, table: &Table) -> Option<Instruction> {
        let from = match main.value.as_str() {
            Some("page") => ReadFrom::Page,
            Some("tree") => ReadFrom::Tree,
            Some("url") => ReadFrom::Url,
            Some("tabs") => ReadFrom::Tabs,
            _ => ReadFrom::Nodes {
                selector: Box::new(self.selector(Some(main), table)),
                property: table.optional("property", Field::filled_text),
            },
        };
        let regex = table.optional("regex", |regex| self.regex(regex));
        let (key, variable) = table.one_of(&["into", "append"])?;
        let variable = self.variable(&variable)?;
        Some(Instruction::Read { from, regex, variable, append: key == "append" })
    }

    fn body(&mut self, table: &Table) -> Option<Vec<Instruction>> {
        self.loops += 1;
        let body = table.required("do", |steps| self.steps(steps));
        self.loops -= 1;
        body
    }

    fn condition(&mut self, field: &Field) -> Option<Condition> {
        if field.value.is_object() {
            Some(Condition::Present(Box::new(self.selector_table(field)?)))
        } else {
            self.expression(field).map(Condition::Expression)
        }
    }

    fn variable(&mut self, field: &Field) -> Option<String> {
        let name = variable_name(field)?;
        self.set.insert(name.clone());
        Some(name)
    }

    fn text(&mut self, field: &Field) -> Option<String> {
        Text::read(field).map(|text| self.noted(text))
    }

    fn regex(&mut self, field: &Field) -> Option<String> {
        let source = self.text(field)?;
        match Regex::new(&slots::without_slots(&source, "x").ok()?) {
            Ok(_) => Some(source),
            Err(error) => {
                let error = error.to_string();
                let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
                let hint =
                    "put a backslash before a plain bracket or sign; there is no look-around";
                field.refuse_with(&format!("is not a valid regular expression: {cause}"), hint)
            }
        }
    }

    fn expression(&mut self, field: &Field) -> Option<String> {
        let source = field.value.as_bool().map(|flag| flag.to_string());
        let source = source.or_else(|| field.scalar_text())?;
        let names = slots::names_in_expression(&source).map_or_else(|e| field.refuse(e), Some)?;
        doubts::warn_of_expression(&source, &field.place());
        Some(self.noted(Text { source, names, place: field.place() }))
    }

    fn noted(&mut self, text: Text) -> String {
        let braced = doubts::in_single_braces(&text.source).into_iter();
        self.in_single_braces.extend(braced.map(|name| (name, text.place.clone())));
        for name in text.names {
            self.used.entry(name).or_insert_with(|| text.place.clone());
        }
        text.source
    }
}
