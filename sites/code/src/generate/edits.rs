//! What a generated commit does to a project's files, with the message that describes it.

use std::collections::BTreeMap;
use std::rc::Rc;

use tiltyard_kit::Dice;

use super::phrase_from;
use super::projects::Plan;
use super::vocabulary::{PHRASES, fill};
use crate::starters::LICENSES;

/// By path.
pub type Files = BTreeMap<String, File>;

#[derive(Clone)]
pub struct File {
    /// The change that last wrote it.
    pub change_id: i64,
    pub text: Rc<str>,
    pub times_written: usize,
}

pub struct Edit {
    pub message: String,
    /// Paths and their new texts.
    pub files: Vec<(String, String)>,
}

const SETTINGS: &str = "config/defaults.ini";
const CHANGELOG: &str = "CHANGELOG.md";

pub fn first(dice: &mut Dice, plan: &Plan, year: &str) -> Edit {
    let (language, title) = (plan.language, dice.phrase(&PHRASES.site_title));
    let dependencies: String = (PHRASES.dependencies.iter())
        .map(|name| {
            fill(&language.dependency.concat(), &[("dependency", name), ("version", "1.0.0")])
                + "\n"
        })
        .collect();
    let values = [
        ("name", plan.name.as_str()),
        ("description", &plan.description),
        ("dependencies", &dependencies),
        ("part", &plan.parts[0]),
        ("title", &title),
        ("install", &fill(&language.install, &[("name", &plan.name), ("part", &plan.parts[0])])),
    ];
    let mut files = vec![
        ("README.md".into(), fill(include_str!("../../data/readme.md"), &values)),
        (".gitignore".into(), language.ignore.clone()),
        (language.manifest[0].clone(), fill(&language.manifest[1], &values)),
        (SETTINGS.into(), "[defaults]\nlog_level = info\n".into()),
        (CHANGELOG.into(), "# Changelog\n".into()),
    ];
    files.extend(language.front_page.iter().map(|page| ("index.html".into(), fill(page, &values))));
    if dice.chance(80) {
        files.push(("LICENSE".into(), dice.pick(&LICENSES).text_for(year, &plan.holder)));
    }
    Edit { message: "Initial commit".into(), files }
}

/// Everyday work on one of the project's parts.
pub fn routine(dice: &mut Dice, plan: &Plan, files: &Files) -> Edit {
    let part = dice.pick(plan.parts);
    let kinds = [("code", 8), ("test", 3), ("docs", 3), ("tune", 3), ("bump", 3), ("release", 1)];
    loop {
        let kind = dice.weighted(&kinds);
        if let Some(edit) = attempt(dice, plan, files, part, kind) {
            return edit;
        }
    }
}

/// The next step of a new module, which keeps clear of other people's work.
pub fn feature(dice: &mut Dice, plan: &Plan, files: &Files, module: &str) -> Edit {
    let edit =
        ["code", "test", "docs"].iter().find_map(|kind| attempt(dice, plan, files, module, kind));
    let edit = edit.unwrap_or_else(|| routine(dice, plan, files));
    Edit { message: edit.message.replace('_', " "), ..edit }
}

/// `None` if there is nothing of this kind left to do.
fn attempt(dice: &mut Dice, plan: &Plan, files: &Files, part: &str, kind: &str) -> Option<Edit> {
    let language = plan.language;
    let text_of = |path: &str| files.get(path).map(|file| &*file.text);
    let number = dice.within(8..=480).to_string();
    let (setting, dependency) =
        (*dice.pick(&["limit", "timeout"]), dice.pick(&PHRASES.dependencies));
    let mut version = String::new();
    let values = [
        ("part", part),
        ("name", &plan.name),
        ("n", &number),
        ("setting", setting),
        ("dependency", dependency),
        ("other", dice.pick::<String>(plan.parts)),
    ];
    let append = |path: String, start: &str, addition: &str| {
        let before = text_of(&path).map_or_else(|| fill(start, &values), str::to_owned);
        let gap = if before.is_empty() { "" } else { "\n" };
        (path, before + gap + &fill(addition, &values))
    };
    let (step, file) = match kind {
        "code" => {
            let path = fill(&language.module, &values);
            match files.get(&path).map_or(0, |file| file.times_written) {
                0 => ("load", append(path, &language.header, &language.load)),
                1 => ("check", append(path, "", &language.check)),
                2 => ("merge", append(path, "", &language.merge)),
                3 => {
                    let (before, after) = text_of(&path)?.split_once(language.flaw[0].as_str())?;
                    ("fix", (path, format!("{before}{}{after}", language.flaw[1])))
                }
                _ => return None,
            }
        }
        "test" => (kind, append(fill(&language.tests, &values), "", &language.test)),
        "docs" => {
            let sentence = phrase_from(dice, &PHRASES.docs) + "\n";
            (kind, append(format!("docs/{part}.md"), "# $Part\n", &sentence))
        }
        "tune" => {
            let start = format!("{part}_{setting} = ");
            (kind, (SETTINGS.into(), set_line(text_of(SETTINGS)?, &start, &number)?))
        }
        "bump" => {
            let (path, start) = (&language.manifest[0], fill(&language.dependency[0], &values));
            let current = text_of(path)?.lines().find(|line| line.starts_with(&start))?;
            let minor: i64 = current.rsplit('.').nth(1)?.parse().ok()?;
            version = format!("1.{}.{}", minor + 1, dice.below(5));
            let rest = fill(&language.dependency[1], &[("version", &version)]);
            (kind, (path.clone(), set_line(text_of(path)?, &start, &rest)?))
        }
        _ => {
            let (heading, older) = text_of(CHANGELOG)?.split_once('\n')?;
            version = format!("0.{}.0", files.get(CHANGELOG)?.times_written);
            let note = fill(&dice.phrase(&PHRASES.commits["merge"]), &values);
            (kind, (CHANGELOG.into(), format!("{heading}\n\n## {version}\n\n- {note}\n{older}")))
        }
    };
    let values = [&values[..], &[("version", &version)]].concat();
    Some(Edit { message: fill(&dice.phrase(&PHRASES.commits[step]), &values), files: vec![file] })
}

/// Replaces the rest of the line that starts so, or adds such a line. `None` if nothing changes.
fn set_line(text: &str, start: &str, rest: &str) -> Option<String> {
    let (before, after) = match text.split_once(start) {
        Some((before, line)) => (before, line.split_once('\n')?.1),
        None => (text, ""),
    };
    Some(format!("{before}{start}{rest}\n{after}")).filter(|new| new != text)
}
