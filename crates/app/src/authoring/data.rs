//! The data browser: the tables of a draft's sites, which it can only read.

mod sources;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tiltyard_data::DataTable;
use tiltyard_model::Rows;
pub use tiltyard_suggest::parameters::Sighting;
use tiltyard_suggest::parameters::{Data, LONGEST_CELL};
use ts_rs::TS;
use utoipa::ToSchema;

pub(super) use self::sources::{Borrowed, Freshness};
use crate::{App, AppError};

const PAGE_ROWS: usize = 25;
const LONGEST_SEARCH: usize = 500;
const LONGEST_QUERY: usize = 20_000;

/// The built-in sites of a draft share one world, and count as one.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct DataSite {
    pub name: String,
    pub title: String,
    pub is_builtin: bool,
    /// What a query there may take and give, in a sentence.
    pub limits: String,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct TableOutline {
    pub name: String,
    /// As a query must write it.
    pub sql_name: String,
    pub rows: u32,
    pub columns: Vec<ColumnOutline>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct ColumnOutline {
    pub name: String,
    /// Its type in the database's own words.
    pub declared: String,
    /// The table that it points at.
    pub references: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct DataPage {
    pub columns: Vec<String>,
    /// Long texts are cut.
    #[ts(type = "(string | number | null)[][]")]
    #[schema(value_type = Vec<Vec<Object>>)]
    pub rows: Vec<Vec<Value>>,
    pub offset: usize,
    pub page_rows: usize,
    pub total: usize,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RowsWanted {
    pub table: String,
    /// Only the rows where a search finds this value in this column.
    #[ts(optional)]
    pub found: Option<FoundIn>,
    #[serde(default)]
    pub offset: u32,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct FoundIn {
    pub column: String,
    pub value: String,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct QueryWanted {
    /// `:name` is that parameter of the instance that is being tried.
    pub sql: String,
    #[serde(default)]
    pub offset: u32,
}

impl App {
    pub async fn data_tables(&self, id: &str, site: &str) -> Result<Vec<TableOutline>, AppError> {
        self.with_data(id, site, Freshness::Present, |data| {
            Ok(data.tables.iter().zip(data.row_counts()?).map(outline).collect())
        })
        .await
    }

    pub async fn data_rows(
        &self,
        id: &str,
        site: &str,
        wanted: RowsWanted,
    ) -> Result<DataPage, AppError> {
        let RowsWanted { table, found, offset } = wanted;
        found.iter().try_for_each(|found| require_search(&found.value))?;
        self.with_data(id, site, Freshness::Present, move |data| {
            let found = found.as_ref().map(|it| (it.column.as_str(), it.value.trim()));
            let offset = offset as usize;
            let (Rows { columns, rows }, total) =
                data.page(&table, found, offset..offset + PAGE_ROWS)?;
            Ok(DataPage { columns, rows, offset, page_rows: PAGE_ROWS, total: total as usize })
        })
        .await
    }

    /// The columns that have `value`, or a text with it.
    pub async fn search_data(
        &self,
        id: &str,
        site: &str,
        value: &str,
    ) -> Result<Vec<Sighting>, AppError> {
        require_search(value)?;
        let value = Value::from(value.trim());
        self.with_data(id, site, Freshness::Present, move |data| data.sightings(&value, true)).await
    }

    pub async fn query_data(
        &self,
        id: &str,
        site: &str,
        wanted: QueryWanted,
    ) -> Result<DataPage, AppError> {
        let (sql, offset) = (wanted.sql, wanted.offset as usize);
        if sql.trim().is_empty() || sql.len() > LONGEST_QUERY {
            return Err(AppError::Input(format!(
                "write one SELECT of up to {LONGEST_QUERY} bytes"
            )));
        }
        let tried = self.draft_instance(id).await?.parameters.clone();
        self.with_data(id, site, Freshness::Present, move |data: &Data| {
            let Rows { columns, rows } = data.ask_for_author(&sql, &tried)?;
            let total = rows.len();
            let shown = rows.into_iter().skip(offset).take(PAGE_ROWS);
            let rows = shown.map(|row| row.into_iter().map(cut).collect()).collect();
            Ok(DataPage { columns, rows, offset, page_rows: PAGE_ROWS, total })
        })
        .await
    }
}

fn require_search(value: &str) -> Result<(), AppError> {
    match (1..=LONGEST_SEARCH).contains(&value.trim().chars().count()) {
        true => Ok(()),
        false => Err(AppError::Input(format!("search for 1 to {LONGEST_SEARCH} characters"))),
    }
}

fn cut(cell: Value) -> Value {
    cell.as_str()
        .map(|text| String::from_iter(text.chars().take(LONGEST_CELL)).into())
        .unwrap_or(cell)
}

fn outline((table, rows): (&DataTable, u32)) -> TableOutline {
    let column = |column: &tiltyard_data::DataColumn| {
        let key = table.foreign_keys.iter().find(|key| key.columns.contains(&column.name));
        let (name, declared) = (column.name.clone(), column.declared.clone());
        ColumnOutline { name, declared, references: key.map(|key| key.table.clone()) }
    };
    let columns = table.columns.iter().map(column).collect();
    TableOutline { name: table.name.clone(), sql_name: table.sql_name.clone(), rows, columns }
}
