//! A template's check on the answer.

use std::collections::BTreeSet;

use jiff::civil::Date;
use rust_decimal::{Decimal, RoundingStrategy};
use serde_json::Value;
use tiltyard_model::{AnswerKind, AnswerShape, ExpectedAnswer};

use super::instance::Instance;
use super::text::Literal;
use super::{Sql, Unmade};
use crate::fields::{Field, Table};
use crate::slots::{has_words, plain};
use crate::{Place, Problems};

#[derive(Debug, Clone)]
pub(super) struct AnswerTemplate {
    pub kind: AnswerKind,
    shape: AnswerShape,
    values: Values,
    also: Option<Values>,
    rivals: Option<Values>,
    tolerance: Option<String>,
}

#[derive(Debug, Clone)]
enum Values {
    Query(Sql),
    Written(Literal, Place),
}

const KINDS: [(&str, AnswerKind); 5] = [
    ("text", AnswerKind::Text),
    ("number", AnswerKind::Number),
    ("money", AnswerKind::Money),
    ("date", AnswerKind::Date),
    ("yes_no", AnswerKind::YesNo),
];
const SHAPES: [(&str, AnswerShape); 2] = [("set", AnswerShape::Set), ("list", AnswerShape::List)];

impl AnswerTemplate {
    pub fn read(kind: &Field, table: &Table) -> Option<Self> {
        let kind = kind.choice("answer type", &KINDS);
        let only_for = |field: &Field, kinds: &[AnswerKind]| match kind {
            Some(kind) if !kinds.contains(&kind) => {
                let suited = KINDS.iter().filter(|(_, kind)| kinds.contains(kind));
                let suited = Vec::from_iter(suited.map(|(name, _)| *name)).join("` or `");
                let hint = format!("remove it, or make `answer` `{suited}`");
                field.refuse_with("does not suit this type of answer", &hint)
            }
            _ => Some(()),
        };
        let values = table.one_of(&["sql", "value"]).and_then(|(key, field)| match key {
            "sql" => Sql::read(&field).map(Values::Query),
            _ => Values::written(&field),
        });
        let shape = table.optional("many", |many| {
            use AnswerKind::{Date, Money, Number, Text};
            only_for(many, &[Text, Number, Money, Date])?;
            many.choice("collection", &SHAPES)
        });
        let texts = |field: &Field| {
            only_for(field, &[AnswerKind::Text])?;
            if field.value.is_array() {
                Values::written(field)
            } else {
                Sql::read(field).map(Values::Query)
            }
        };
        let rivals = table.optional("rivals", texts);
        let also = table.optional("also", |also| match shape {
            Some(_) => also.refuse_with("is only for a single answer", "remove it or `many`"),
            None => texts(also),
        });
        let tolerance = table.optional("tolerance", |tolerance| {
            only_for(tolerance, &[AnswerKind::Number, AnswerKind::Money])?;
            let amount = decimal(tolerance.value).filter(Decimal::is_sign_positive);
            amount.map(|amount| amount.to_string()).or_else(|| tolerance.must_be("0 or more"))
        });
        let shape = shape.unwrap_or_default();
        Some(Self { kind: kind?, shape, values: values?, also, rivals, tolerance })
    }

    pub fn make(&self, instance: &Instance) -> Result<ExpectedAnswer, Unmade> {
        let values = self.expected_values(instance)?;
        let also = Values::texts(self.also.as_ref(), instance)?;
        let mut rivals = Values::texts(self.rivals.as_ref(), instance)?;
        rivals.retain(|rival| !values.contains(rival) && !also.contains(rival));
        let in_intent = |text: &String| has_words(&instance.intent, text);
        if self.kind == AnswerKind::Text
            && values.iter().chain(&also).any(in_intent)
            && !rivals.iter().any(in_intent)
            // Putting what the intent lists in order is a task too.
            && self.shape != AnswerShape::List
        {
            let fix = "reword the intent, or list the other choices that it offers as `rivals`";
            return Err(Unmade::rejected(
                self.values.place(),
                "gave a text that the intent shows",
                fix,
            ));
        }
        let (kind, shape, tolerance) = (self.kind, self.shape, self.tolerance.clone());
        Ok(ExpectedAnswer { kind, shape, values, also, rivals, tolerance })
    }

    fn expected_values(&self, instance: &Instance) -> Result<Vec<String>, Unmade> {
        let place = self.values.place();
        let rejected = |why, fix| Err(Unmade::rejected(place, why, fix));
        let narrow = "check its conditions, or draw only rows that have an answer";
        let rows = self.values.rows(instance)?;
        let widest = if self.shape == AnswerShape::List { 2 } else { 1 };
        if rows.iter().any(|row| !(1..=widest).contains(&row.len())) {
            return Err(place.problem("must select one column, or two for a list").into());
        }
        if rows.is_empty() {
            return rejected("gave no row", narrow);
        }
        if rows.iter().any(|row| plain(&row[0]).is_none_or(|text| text.trim().is_empty())) {
            return rejected("gave NULL or an empty text", narrow);
        }
        if rows.windows(2).any(|pair| pair[0].len() == 2 && pair[0].get(1) == pair[1].get(1)) {
            return rejected(
                "gave a tie",
                "order by something that differs, or use `many = \"set\"`",
            );
        }
        let typed = rows.iter().map(|row| self.typed(&row[0]));
        let mut values = typed.collect::<Result<Vec<_>, _>>()?;
        let distinct = BTreeSet::from_iter(values.clone());
        match self.shape {
            AnswerShape::One if values.len() > 1 => {
                return rejected(
                    "gave several rows",
                    "narrow it to one row, or add `many = \"set\"`",
                );
            }
            AnswerShape::List if distinct.len() < values.len() => {
                return rejected(
                    "gave a value twice",
                    "select each once, with `DISTINCT` or `GROUP BY`",
                );
            }
            AnswerShape::Set => values = distinct.into_iter().collect(),
            _ => {}
        }
        Ok(values)
    }

    fn typed(&self, value: &Value) -> Result<String, Problems> {
        let text = plain(value).unwrap_or_default();
        let (typed, wanted) = match self.kind {
            AnswerKind::Text => {
                (text.contains(char::is_alphanumeric).then(|| text.clone()), "a text with words")
            }
            AnswerKind::Number => (decimal(value).map(|number| number.to_string()), "a number"),
            AnswerKind::Money => {
                let cents = |sum: Decimal| {
                    sum.round_dp_with_strategy(2, RoundingStrategy::MidpointAwayFromZero)
                };
                (decimal(value).map(|sum| format!("{:.2}", cents(sum))), "a number of dollars")
            }
            AnswerKind::Date => {
                (text.parse::<Date>().ok().map(|day| day.to_string()), "a date such as 2024-03-09")
            }
            AnswerKind::YesNo => match text.to_lowercase().as_str() {
                "1" | "true" | "yes" => (Some("yes".to_owned()), ""),
                "0" | "false" | "no" => (Some("no".to_owned()), ""),
                _ => (None, "1 or 0"),
            },
        };
        let wrong = || self.values.place().problem(format!("gives {value}, which is not {wanted}"));
        Ok(typed.ok_or_else(|| wrong().hint("give such a value, or make `answer` another type"))?)
    }
}

/// Without the noise that floats gather in a sum.
fn decimal(value: &Value) -> Option<Decimal> {
    Some(plain(value)?.trim().parse::<Decimal>().ok()?.round_dp(9).normalize())
}

impl Values {
    fn written(field: &Field) -> Option<Self> {
        Some(Self::Written(Literal::read(field)?, field.place()))
    }

    fn place(&self) -> &Place {
        match self {
            Self::Query(Sql { place, .. }) | Self::Written(_, place) => place,
        }
    }

    fn rows(&self, instance: &Instance) -> Result<Vec<Vec<Value>>, Problems> {
        Ok(match self {
            Self::Query(sql) => sql.run(instance.world, &instance.parameters)?.rows,
            Self::Written(literal, _) => match literal.fill(&instance.parameters)? {
                Value::Array(items) => items.into_iter().map(|item| vec![item]).collect(),
                only => vec![vec![only]],
            },
        })
    }

    fn texts(values: Option<&Self>, instance: &Instance) -> Result<Vec<String>, Problems> {
        let rows = values.map_or(Ok(Vec::new()), |values| values.rows(instance))?;
        let texts: BTreeSet<_> = rows.iter().flatten().filter_map(plain).collect();
        Ok(texts.into_iter().collect())
    }
}
