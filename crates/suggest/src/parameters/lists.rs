//! Editing a list of values as a table, with a column for each parameter.

use serde_json::Value;

use super::{
    Specimen,
    draws::{Draw, cell, list, shown_cell},
    forms::{filtered, is_amount},
    sheet,
    words::once_each,
};

pub(super) const MOST_ROWS: usize = 500;
pub(super) const MOST_INSTANCES: usize = 100;

/// In the form of the column's other values: a spreadsheet dresses amounts and dates.
fn typed_like(model: &Value, text: &str) -> Value {
    let (typed, written) = (Value::from(text), shown_cell(model));
    let is_bare = is_amount(model) && !written.contains(['$', ',']);
    if is_bare && is_amount(&typed) {
        let bare = text.replace(['$', ','], "");
        return bare.parse().ok().filter(|_| model.is_number()).map_or(bare.into(), Value::Number);
    }
    let is_day = filtered(model, "date").as_ref() == Some(model);
    filtered(&typed, "date").filter(|_| is_day).unwrap_or_else(|| cell(&typed))
}

impl Specimen {
    fn list_of(&self, parameter: &str) -> Result<Draw, String> {
        let draw = self.draw_of(parameter)?;
        match draw.sql {
            Some(_) => Err(format!("`{parameter}` comes from a query; make it a list first")),
            None => Ok(draw),
        }
    }

    /// Cells from a spreadsheet, the first of them at `row` under `parameter`. A first line that
    /// names columns says where its cells go.
    pub fn paste(&mut self, parameter: &str, row: usize, text: &str) -> Result<(), String> {
        let draw = self.list_of(parameter)?;
        let mut rows = sheet::rows(text);
        let column = |name: &String| draw.names.iter().position(|it| it.eq_ignore_ascii_case(name));
        let heads =
            rows.first().and_then(|first| first.iter().map(column).collect::<Option<Vec<_>>>());
        let columns = match heads.filter(|_| rows.len() > 1) {
            Some(columns) => {
                rows.remove(0);
                columns
            }
            None => Vec::from_iter(column(&parameter.to_owned()).unwrap_or(0)..draw.names.len()),
        };
        self.fill_cells(draw, row, &columns, rows)
    }

    /// From `parameter` rightwards. The row after the last is added.
    pub fn set_cells(
        &mut self,
        parameter: &str,
        row: usize,
        cells: &[String],
    ) -> Result<(), String> {
        let draw = self.list_of(parameter)?;
        let first = draw.names.iter().position(|name| name == parameter).unwrap_or(0);
        let columns = Vec::from_iter(first..draw.names.len());
        let cells = cells.iter().map(|cell| cell.trim().to_owned()).collect();
        self.fill_cells(draw, row, &columns, vec![cells])
    }

    fn fill_cells(
        &mut self,
        draw: Draw,
        from: usize,
        columns: &[usize],
        texts: Vec<Vec<String>>,
    ) -> Result<(), String> {
        let (mut rows, from) = (draw.rows.clone(), from.min(draw.rows.len()));
        if from + texts.len() > MOST_ROWS {
            return Err(format!("a list holds up to {MOST_ROWS} rows; use a query for more"));
        }
        for (at, cells) in texts.iter().enumerate() {
            if cells.iter().skip(columns.len()).any(|cell| !cell.is_empty()) {
                return Err(format!(
                    "line {} has {} cells, but there is room for {}; add a column for each value first",
                    at + 1,
                    cells.len(),
                    columns.len()
                ));
            }
            rows.resize(rows.len().max(from + at + 1), vec!["".into(); draw.names.len()]);
            for (&column, text) in columns.iter().zip(cells) {
                let model = draw.rows.first().map_or(&Value::Null, |row| &row[column]);
                rows[from + at][column] = typed_like(model, text);
            }
        }
        // The tried row stays the tried one through an edit of its cells.
        let is_tried = |row: &Vec<Value>| {
            draw.names
                .iter()
                .zip(row)
                .all(|(name, it)| self.tried.get(name).map(cell).as_ref() == Some(it))
        };
        if let Some(at) = draw.rows.iter().position(is_tried) {
            let value =
                |it: &Value| if it.is_string() { shown_cell(it).into() } else { it.clone() };
            self.tried.extend(draw.names.iter().cloned().zip(rows[at].iter().map(value)));
        }
        self.set_rows(&draw, once_each(rows));
        Ok(())
    }

    pub fn remove_row(&mut self, parameter: &str, row: usize) -> Result<(), String> {
        let draw = self.list_of(parameter)?;
        if draw.rows.len() < 2 || row >= draw.rows.len() {
            return Err(format!("row {} cannot be removed: a list needs one of its rows", row + 1));
        }
        let mut rows = draw.rows.clone();
        rows.remove(row);
        self.set_rows(&draw, rows);
        Ok(())
    }

    /// The number of instances follows the list's length, until the author sets another.
    fn set_rows(&mut self, draw: &Draw, rows: Vec<Vec<Value>>) {
        let instances = self.template["instances"].as_u64().unwrap_or(1) as usize;
        if instances == draw.rows.len().min(MOST_INSTANCES) && rows.len() != draw.rows.len() {
            self.template["instances"] = rows.len().min(MOST_INSTANCES).into();
        }
        self.change_draws(|draws| draws[draw.index] = list(&draw.names, rows));
    }

    /// Only the tried row is known to have `value`, so the other rows' cells are left to be filled.
    pub(super) fn widen(
        &mut self,
        parameter: &str,
        name: &str,
        value: &Value,
    ) -> Result<(), String> {
        let Draw { index, mut names, mut rows, .. } = self.list_of(parameter)?;
        let tried = Vec::from_iter(names.iter().map(|name| self.tried.get(name).map(cell)));
        let is_tried = |row: &Vec<Value>| row.iter().map(Some).eq(tried.iter().map(Option::as_ref));
        let own = rows.iter().position(is_tried).unwrap_or(0);
        for (at, row) in rows.iter_mut().enumerate() {
            row.push(if at == own { cell(value) } else { "".into() });
        }
        names.push(name.to_owned());
        self.tried.insert(name.to_owned(), value.clone());
        self.change_draws(|draws| draws[index] = list(&names, rows));
        Ok(())
    }

    /// Makes `other`, which has one value, a column of this list, so that the two vary together.
    pub fn join(&mut self, parameter: &str, other: &str) -> Result<(), String> {
        let (list, joining) = (self.list_of(parameter)?, self.draw_of(other)?);
        if list.index == joining.index || !joining.is_one_value() {
            return Err(format!("`{other}` can join the list only from a draw of one row"));
        }
        let values = joining.names.iter().map(|name| self.tried_value(name));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        self.undraw(&joining.names);
        joining.names.iter().zip(&values).try_for_each(|(name, it)| self.widen(parameter, name, it))
    }

    /// Its draw becomes a list of the tried row alone.
    pub fn make_list(&mut self, parameter: &str) -> Result<(), String> {
        let draw = self.draw_of(parameter)?;
        let row = draw.names.iter().map(|name| self.tried_value(name).map(|it| cell(&it)));
        let row = row.collect::<Result<_, _>>()?;
        self.change_draws(|draws| draws[draw.index] = list(&draw.names, vec![row]));
        if !self.draws().iter().any(Draw::varies) && self.template.get("impossible").is_none() {
            self.drop_key("instances");
        }
        Ok(())
    }
}
