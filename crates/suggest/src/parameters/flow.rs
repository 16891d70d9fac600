//! Puts a parameter's slots wherever its value stands.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use tiltyard_task::slots::{self, Variables};

use super::{
    Specimen,
    fields::{Field, Part, slots_in},
    finds::{Find, Needle},
    forms::Form,
    words::{cues, cues_beside, spliced},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Addition {
    Step,
    Check,
    Checkpoint,
}

/// Something new for `template`, with slots where the `tried` parameters surely stand in it.
pub fn slotted(template: &Value, tried: &Variables, what: Addition, item: &Value) -> Value {
    let whole =
        Specimen { template: template.clone(), tried: tried.clone(), ..Specimen::default() };
    let (alone, pointer) = match what {
        Addition::Step => (json!({"solution": {"steps": [item]}}), "/solution/steps/0"),
        Addition::Check => (json!({"check": [item]}), "/check/0"),
        Addition::Checkpoint => (json!({"checkpoint": [item]}), "/checkpoint/0"),
    };
    let mut alone = Specimen { template: alone, ..Specimen::default() };
    let shown = whole.shown();
    for needle in whole.needles() {
        // SQL that needs a further draw, or its dialect to be known, is left to be proposed.
        alone.flow(&needle, |field, find| {
            let may = shown.contains(&needle.name) || !field.takes_only_shown();
            may && find.is_sure && find.derived.is_empty() && !find.replacement.contains(" || ")
        });
    }
    alone.template.pointer(pointer).unwrap_or(item).clone()
}

impl Specimen {
    /// The parameters that the intent uses.
    pub(super) fn shown(&self) -> BTreeSet<String> {
        self.names_in(|field| field.part == Part::Intent)
    }

    pub(super) fn names_in(&self, wanted: impl Fn(&Field) -> bool) -> BTreeSet<String> {
        self.fields().iter().filter(|field| wanted(field)).flat_map(Field::names).collect()
    }

    /// The longest value first, as another may be a part of it.
    pub(super) fn needles(&self) -> Vec<Needle> {
        let (shown, draws) = (self.shown(), self.draws());
        let is_form =
            |name: &String| draws.iter().any(|draw| draw.is_derived() && draw.names.contains(name));
        let own = self.tried.iter().filter(|(name, _)| shown.contains(*name) || !is_form(name));
        let mut all = Vec::from_iter(own.map(|(name, value)| self.needle(name, value)));
        all.sort_by_key(|it| (!shown.contains(&it.name), usize::MAX - it.value.to_string().len()));
        all
    }

    /// Its cues are its name, its neighbours in the intent, and the fields that it was typed in.
    pub(super) fn needle(&self, name: &str, value: &Value) -> Needle {
        let (intent, mut found) = (self.intent(), cues(name));
        for (slot, _) in slots_in(intent).iter().filter(|(_, inner)| *inner == name) {
            found.extend(cues_beside(intent, slot));
        }
        let as_written = [slots::plain(value).unwrap_or_default(), super::forms::slot(name)];
        found.extend(
            as_written.iter().flat_map(|text| self.typed_into(text)).flat_map(|it| cues(&it)),
        );
        Needle { is_shown: self.shown().contains(name), ..Needle::new(name, value, found) }
    }

    /// The names of the controls that a step gives just this text.
    pub(super) fn typed_into(&self, text: &str) -> Vec<String> {
        let name_of_control = |field: &Field| {
            let step =
                self.template.pointer(field.pointer.strip_suffix(&format!("/{}", field.key))?)?;
            step["name"].as_str().or(step["contains"].as_str()).map(str::to_owned)
        };
        let is_typed = |field: &Field| ["text", "option"].contains(&field.key.as_str());
        let fields = self.fields().into_iter().filter(|it| is_typed(it) && it.source() == text);
        fields.filter_map(|field| name_of_control(&field)).collect()
    }

    /// The fields outside the intent and the draws where its value stands.
    pub(super) fn standing(&self, needle: &Needle) -> Vec<(Field, Vec<Find>)> {
        let is_open = |field: &Field| {
            let is_list_of_others = field.key == "rivals" && !field.pointer.ends_with("rivals");
            !matches!(field.part, Part::Intent | Part::Draw(_)) && !is_list_of_others
        };
        let with_finds = |field: Field| {
            let finds = needle.finds(&field);
            (!finds.is_empty()).then_some((field, finds))
        };
        self.fields().into_iter().filter(is_open).filter_map(with_finds).collect()
    }

    /// Gives the fields that it changed.
    pub(super) fn flow(
        &mut self,
        needle: &Needle,
        wanted: impl Fn(&Field, &Find) -> bool,
    ) -> Vec<Field> {
        let mut changed = Vec::new();
        for (field, mut finds) in self.standing(needle) {
            finds.retain(|find| {
                wanted(&field, find)
                    && find.derived.iter().all(|form| self.may_derive(needle, form))
            });
            if finds.is_empty() {
                continue;
            }
            for form in finds.iter().flat_map(|find| &find.derived) {
                self.derive(&needle.name_of(form), form);
            }
            let parts = finds.into_iter().map(|find| (find.range, find.replacement));
            self.put(&field.pointer, spliced(&field.source(), parts.collect()).into());
            changed.push(field);
        }
        changed
    }

    /// For a parameter that the intent does not show.
    pub(super) fn flow_hidden(&mut self, needle: &Needle) -> Vec<Field> {
        self.flow(needle, |field, find| find.is_sure && !field.takes_only_shown())
    }

    fn may_derive(&self, needle: &Needle, form: &Form) -> bool {
        self.tried.get(&needle.name_of(form)).is_none_or(|value| *value == form.value)
    }

    pub(super) fn derive(&mut self, name: &str, form: &Form) {
        if self.tried.insert(name.to_owned(), form.value.clone()).is_none() {
            self.change_draws(|draws| draws.push(json!({"name": name, "values": [form.slot()]})));
        }
    }
}
