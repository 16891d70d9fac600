//! A draft's parameters: marking words, lists and queries, and what the page is told of them.

use serde::{Deserialize, Serialize};
use serde_json::Value;
pub use tiltyard_suggest::parameters::DrawOffer;
use tiltyard_suggest::parameters::{
    DrawCard, DrawChoice, FixedValue, IntentWord, MarkCandidate, ParameterWarning, Remedy, Specimen,
};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    Proposal, ProposalSource,
    data::{DataSite, Freshness},
    drafts::{DraftSettings, DraftView},
};
use crate::{App, AppError, threads::blocking};

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct ParametersView {
    pub words: Vec<IntentWord>,
    pub candidates: Vec<MarkCandidate>,
    pub draws: Vec<DrawCard>,
    /// Any of them can become a column of a list.
    pub fixed: Vec<FixedValue>,
    pub warnings: Vec<ParameterWarning>,
    pub proposals: Vec<Proposal>,
    /// Those whose data can be read.
    pub sites: Vec<DataSite>,
}

/// `parameter` names any column of the list or draw that is meant. Rows count from 0.
#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
pub enum ParameterChange {
    Mark {
        words: String,
        /// Which of several, as an intent's word gives it.
        #[ts(optional)]
        at: Option<usize>,
        /// Absent to have one suggested.
        #[ts(optional)]
        name: Option<String>,
    },
    Unmark {
        parameter: String,
    },
    Rename {
        parameter: String,
        to: String,
    },
    /// From `parameter`'s column rightwards. The row after the last is added.
    SetCells {
        parameter: String,
        row: usize,
        cells: Vec<String>,
    },
    /// Cells from a spreadsheet.
    Paste {
        parameter: String,
        row: usize,
        text: String,
    },
    RemoveRow {
        parameter: String,
        row: usize,
    },
    /// `key` is a fixed value's.
    AddColumn {
        parameter: String,
        key: String,
    },
    /// `other` becomes a column of the list.
    Join {
        parameter: String,
        other: String,
    },
    /// A list of the tried row, in place of a query.
    MakeList {
        parameter: String,
    },
    /// To a column, with all that follows from its row.
    Bind {
        parameter: String,
        site: String,
        choice: DrawChoice,
    },
    /// To a query of the author's. On a container site its rows become a list.
    BindQuery {
        site: String,
        sql: String,
        #[ts(optional)]
        parameter: Option<String>,
    },
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawSearch {
    pub parameter: String,
    pub site: String,
    /// Only this one is then worked out.
    #[ts(optional)]
    pub choice: Option<DrawChoice>,
}

impl App {
    pub async fn draft_parameters(&self, id: &str) -> Result<ParametersView, AppError> {
        let (specimen, sites) = (self.specimen(id).await?, self.data_sites(id).await?);
        blocking(move || ParametersView {
            words: specimen.intent_words(),
            candidates: specimen.candidates(),
            draws: specimen.cards(),
            fixed: specimen.fixed_values(),
            warnings: specimen.warnings(),
            proposals: specimen.remedies().into_iter().map(proposal).collect(),
            sites,
        })
        .await
    }

    /// What would give some instance a wrong verdict.
    pub(crate) async fn parameter_flags(&self, id: &str) -> Vec<String> {
        let warnings = self.specimen(id).await.map(|it| it.warnings()).unwrap_or_default();
        warnings.into_iter().filter(|it| it.is_grave).map(|it| it.words).collect()
    }

    /// The likeliest first. It changes nothing.
    pub async fn draw_offers(
        &self,
        id: &str,
        search: DrawSearch,
    ) -> Result<Vec<DrawOffer>, AppError> {
        let (mut specimen, DrawSearch { parameter, site, choice }) =
            (self.specimen(id).await?, search);
        self.with_data(id, &site, Freshness::Fresh, move |data| match choice {
            Some(choice) => Ok(vec![specimen.bind(data, &parameter, &choice)?]),
            None => specimen.offers(data, &parameter),
        })
        .await
    }

    /// The instance that is being tried stays the same one, wherever the draws now put it.
    pub async fn change_parameters(
        &self,
        id: &str,
        change: ParameterChange,
    ) -> Result<DraftView, AppError> {
        let before = self.specimen(id).await?;
        let after = Box::pin(self.changed(id, before.clone(), change)).await?;
        // The earlier names stay pinned, so that undoing the change finds its row too.
        let pinned = Some(before.tried.into_iter().chain(after.tried.clone()).collect());
        self.settle_draft(id, DraftSettings { pinned, ..DraftSettings::default() }).await?;
        self.edit_draft_with(id, move |template| match *template == before.template {
            true => Ok(after.edits_from(template)),
            false => Err(AppError::Conflict("the draft changed meanwhile; try again".into())),
        })
        .await
    }

    async fn changed(
        &self,
        id: &str,
        mut it: Specimen,
        change: ParameterChange,
    ) -> Result<Specimen, AppError> {
        use ParameterChange as Change;
        let done = match change {
            Change::Mark { words, at, name } => {
                let name = match name {
                    Some(name) => name.trim().to_owned(),
                    None => self.name_for(id, &it, &words).await,
                };
                it.mark(&words, at, &name)
            }
            Change::Unmark { parameter } => it.unmark(&parameter),
            Change::Rename { parameter, to } => it.rename(&parameter, to.trim()),
            Change::SetCells { parameter, row, cells } => it.set_cells(&parameter, row, &cells),
            Change::Paste { parameter, row, text } => it.paste(&parameter, row, &text),
            Change::RemoveRow { parameter, row } => it.remove_row(&parameter, row),
            Change::AddColumn { parameter, key } => it.add_column(&parameter, &key),
            Change::Join { parameter, other } => it.join(&parameter, &other),
            Change::MakeList { parameter } => it.make_list(&parameter),
            Change::Bind { parameter, site, choice } => {
                let bound = self.with_data(id, &site, Freshness::Fresh, move |data| {
                    it.bind(data, &parameter, &choice).map(|_| it)
                });
                return bound.await;
            }
            Change::BindQuery { site, sql, parameter } => {
                let bound = self.with_data(id, &site, Freshness::Fresh, move |data| {
                    it.bind_query(data, &sql, parameter.as_deref()).map(|()| it)
                });
                return bound.await;
            }
        };
        done.map(|()| it).map_err(AppError::Input)
    }

    /// Only the built-in sites' data is asked, since a name is not worth starting a container for.
    async fn name_for(&self, id: &str, specimen: &Specimen, words: &str) -> String {
        let (sites, mut seen) = (self.data_sites(id).await.unwrap_or_default(), Vec::new());
        if let Some(site) = sites.iter().find(|site| site.is_builtin) {
            let value = Value::from(words.trim());
            let found = self.with_data(id, &site.name, Freshness::Fresh, move |data| {
                data.sightings(&value, false)
            });
            seen = found.await.unwrap_or_default();
        }
        specimen.suggested_name(words, &seen)
    }

    async fn specimen(&self, id: &str) -> Result<Specimen, AppError> {
        let instance = self.draft_instance(id).await?;
        let template = Some(self.draft(id).await?.template).filter(|_| instance.link.is_none());
        let template = template.ok_or_else(|| {
            AppError::Conflict("a chain's parameters are edited in its TOML text".into())
        })?;
        let dialect = |site: &String| {
            Some((
                site.clone(),
                instance.catalog.sites.describing_pack(site)?.database.as_ref()?.kind,
            ))
        };
        let dialects = instance.task.sites.iter().filter_map(dialect).collect();
        Ok(Specimen { template, tried: instance.parameters.clone(), dialects })
    }
}

fn proposal(Remedy { key, words, detail, is_sure, edits }: Remedy) -> Proposal {
    let source = ProposalSource::Parameter;
    Proposal { key, source, words, detail: Some(detail), recommended: is_sure, edits }
}
