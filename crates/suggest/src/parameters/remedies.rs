//! Changes that would make more of a draft follow its parameters.

use serde_json::Value;
use tiltyard_draft::Edit;
use tiltyard_task::slots::{self, has_words};

use super::{
    Specimen,
    draws::shown_cell,
    fields::{Field, Part, items, slots_in},
    finds::Needle,
    forms::{is_slight, slot},
    words::listed,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Remedy {
    pub key: String,
    pub words: String,
    pub detail: String,
    /// Otherwise the value may be there by chance, or the solution changes.
    pub is_sure: bool,
    pub edits: Vec<Edit>,
}

const CONTEXT: usize = 30;

impl Specimen {
    pub fn remedies(&self) -> Vec<Remedy> {
        let (shown, mut all) = (self.shown(), Vec::new());
        for needle in self.needles() {
            let is_shown = shown.contains(&needle.name);
            all.extend(self.slots_for(&needle, is_shown));
            for field in self.fields().iter().filter(|it| matches!(it.part, Part::Step(_))) {
                all.extend(match is_shown {
                    true => self.type_it_whole(&needle, field),
                    false => self.avoid_hidden(&needle, field),
                });
            }
        }
        let mut keys = std::collections::BTreeSet::new();
        all.retain(|remedy| !remedy.edits.is_empty() && keys.insert(remedy.key.clone()));
        all
    }

    fn remedy(
        &self,
        key: String,
        words: String,
        detail: String,
        change: impl FnOnce(&mut Self),
    ) -> Remedy {
        let mut changed = self.clone();
        change(&mut changed);
        Remedy { key, words, detail, is_sure: false, edits: changed.edits_from(&self.template) }
    }

    /// One for all the sure places, and one for each doubtful one.
    fn slots_for(&self, needle: &Needle, is_shown: bool) -> Vec<Remedy> {
        let (name, value) = (&needle.name, shown_cell(&needle.value));
        let may = |field: &Field| is_shown || !field.takes_only_shown();
        let mut standing = self.standing(needle);
        standing.retain(|(field, _)| may(field));
        let sure = standing.iter().filter(|(_, finds)| finds.iter().any(|find| find.is_sure));
        let words = format!("Use `{name}` in {}", listed(sure.map(|(field, _)| field.place())));
        let detail =
            format!("“{value}” is spelled out there, so it would stay the same in every instance.");
        let flow = |specimen: &mut Self| {
            drop(specimen.flow(needle, |field, find| may(field) && find.is_sure))
        };
        let mut all = vec![Remedy {
            is_sure: true,
            ..self.remedy(format!("slots {name}"), words, detail, flow)
        }];
        for (field, finds) in &standing {
            let source = field.source();
            for doubtful in finds.iter().filter(|find| !find.is_sure) {
                let before = source[..doubtful.range.start].char_indices().rev().nth(CONTEXT);
                let after = source[doubtful.range.end..].char_indices().nth(CONTEXT);
                let end = after.map_or(source.len(), |(at, _)| doubtful.range.end + at);
                let around = source[before.map_or(0, |(at, _)| at)..end].replace(['\n', '`'], " ");
                all.push(self.remedy(
                    format!("slot {name} {} {}", field.pointer, doubtful.range.start),
                    format!("Use `{name}` in {}?", field.place()),
                    format!("“{value}” may be there by chance: `{}`", around.trim()),
                    |specimen| {
                        specimen.flow(needle, |it, find| {
                            it.pointer == field.pointer && find.range == doubtful.range
                        });
                    },
                ));
            }
        }
        all
    }

    /// A search for `kettle` finds the tried `Acme Kettle`, and no other product.
    fn type_it_whole(&self, needle: &Needle, field: &Field) -> Option<Remedy> {
        let (typed, value) = (field.value.as_str()?, needle.value.as_str()?);
        let is_part = field.key == "text"
            && !is_slight(&field.value)
            && typed.len() < value.len()
            && (has_words(value, typed) || value.to_lowercase().starts_with(&typed.to_lowercase()));
        is_part.then(|| {
            self.remedy(
                format!("whole {}", field.pointer),
                format!("Type all of `{}` in {}", needle.name, field.place()),
                format!(
                    "It types “{typed}”, which is only a part of “{value}” and would not follow it."
                ),
                |specimen| specimen.put(&field.pointer, slot(&needle.name).into()),
            )
        })
    }

    fn avoid_hidden(&self, needle: &Needle, field: &Field) -> Option<Remedy> {
        needle.finds(field).iter().find(|find| find.is_sure)?;
        let (source, name) = (field.source(), &needle.name);
        if field.pointer == "/solution/steps/0/goto" && items(&self.template["start"], "").len() < 2
        {
            return Some(self.remedy(
                "start".into(),
                "Start on the page of step 1".into(),
                format!(
                    "A start page may use `{name}`, which a step may not. The task gets easier."
                ),
                |specimen| {
                    specimen.template["start"] = source.into();
                    specimen.template["solution"]["steps"]
                        .as_array_mut()
                        .map(|steps| steps.remove(0));
                    specimen.flow_hidden(needle);
                },
            ));
        }
        let element = field.pointer.strip_suffix("/name")?;
        let (known, _) = slots_in(&source)
            .into_iter()
            .find(|(_, it)| slots::names_in_expression(it).is_ok_and(|names| !names.is_empty()))?;
        let known = source[known].to_owned();
        Some(self.remedy(
            format!("contains {element}"),
            format!("Aim {} at what contains `{known}`", field.place()),
            format!("The element's whole name also has this instance's `{name}`."),
            |specimen| {
                if let Some(Value::Object(element)) = specimen.template.pointer_mut(element) {
                    element.shift_remove("name");
                    element.insert("contains".into(), known.into());
                }
            },
        ))
    }
}
