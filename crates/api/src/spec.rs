//! The API's description: OpenAPI for agents, and TypeScript for the app's pages.

use std::collections::BTreeMap;

use tiltyard_app::{HistoryEntry, RunSummary, review, views};
use ts_rs::{Config, TS, TypeVisitor};
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Ref, ResponseBuilder,
        security::{
            ApiKey, ApiKeyValue, Http, HttpAuthScheme, SecurityRequirement, SecurityScheme,
        },
    },
};
use utoipa_axum::router::OpenApiRouter;

use crate::{
    Api,
    error::ApiError,
    operator::{AgentAccess, BriefingChoice},
    sites::SiteJobRequest,
};

/// The declarations in `ui/generated/api.d.ts`.
pub fn typescript() -> String {
    let mut types =
        Declarations { config: Config::new().with_large_int("number"), found: BTreeMap::new() };
    types.visit::<AgentAccess>();
    types.visit::<ApiError>();
    types.visit::<BriefingChoice>();
    types.visit::<HistoryEntry>();
    types.visit::<RunSummary>();
    types.visit::<SiteJobRequest>();
    types.visit::<review::AgreementReport>();
    types.visit::<review::ReviewCase>();
    types.visit::<review::ReviewQueue>();
    types.visit::<review::ReviewReason>();
    types.visit::<review::RulingRequest>();
    types.visit::<review::VerdictRecord>();
    types.visit::<views::AppEvent>();
    types.visit::<views::AttemptDetail>();
    types.visit::<views::AttemptReport>();
    types.visit::<views::Briefing>();
    types.visit::<views::Browse>();
    types.visit::<views::Browsed>();
    types.visit::<views::BuiltinSiteCard>();
    types.visit::<views::Draft>();
    types.visit::<views::Find>();
    types.visit::<views::Finish>();
    types.visit::<views::Found>();
    types.visit::<views::SiteLog>();
    types.visit::<views::SitesPruned>();
    types.visit::<views::SitesView>();
    types.visit::<views::StageRequest>();
    types.visit::<views::Status>();
    types.visit::<views::SuiteChoice>();
    types.visit::<views::TaskEntry>();
    crate::authoring::declare(&mut types);
    crate::control::declare(&mut types);
    crate::session::declare(&mut types);
    crate::studies::declare(&mut types);
    crate::oversight::declare(&mut types);
    crate::reports::declare(&mut types);
    crate::reference::declare(&mut types);
    crate::replay::declare(&mut types);
    crate::importing::declare(&mut types);
    crate::tour::declare(&mut types);
    let declarations: String =
        types.found.into_values().map(|text| format!("\nexport {text}\n")).collect();
    format!(
        "// Generated from the Rust types. To update it: UPDATE_GENERATED=1 scripts/test\n{declarations}"
    )
}

struct Declarations {
    config: Config,
    found: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only named types have a path; the rest are TypeScript's own.
        if T::output_path().is_some()
            && self.found.insert(T::ident(&self.config), T::decl(&self.config)).is_none()
        {
            T::visit_dependencies(self);
        }
    }
}

#[derive(OpenApi)]
#[openapi(
    info(title = "Tiltyard", description = "Attempt tasks on local sites."),
    components(schemas(ApiError))
)]
struct Description;

pub(crate) fn base() -> OpenApiRouter<Api> {
    OpenApiRouter::with_openapi(Description::openapi())
}

/// Adds what all routes share: who may call them, and the form of an error.
pub(crate) fn complete(mut description: openapi::OpenApi) -> openapi::OpenApi {
    let components = description.components.get_or_insert_default();
    components
        .add_security_scheme("agent", SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer)));
    let cookie =
        ApiKeyValue::with_description("tiltyard-PORT", "Set by the operator's one-time link.");
    components.add_security_scheme("operator", SecurityScheme::ApiKey(ApiKey::Cookie(cookie)));
    let error = ResponseBuilder::new()
        .description("The cause, and what to do")
        .content("application/json", Content::new(Some(Ref::from_schema_name("ApiError"))))
        .build();
    for (path, item) in &mut description.paths.paths {
        let role = if path.starts_with("/v1/operator") { "operator" } else { "agent" };
        for operation in
            [&mut item.get, &mut item.put, &mut item.post, &mut item.delete].into_iter().flatten()
        {
            operation.tags = Some(vec![role.into()]);
            operation.security = Some(vec![SecurityRequirement::new(role, Vec::<String>::new())]);
            operation.responses.responses.insert("default".into(), error.clone().into());
        }
    }
    description
}
