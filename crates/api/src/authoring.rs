//! The Author page's routes.

mod checks;
mod drafts;
mod parameters;
mod proof;
mod sites;
mod take;

use utoipa_axum::router::OpenApiRouter;

use crate::Api;

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new()
        .merge(drafts::routes())
        .merge(checks::routes())
        .merge(take::routes())
        .merge(parameters::routes())
        .merge(proof::routes())
        .merge(sites::routes())
}

pub(crate) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    drafts::declare(types);
    checks::declare(types);
    take::declare(types);
    parameters::declare(types);
    proof::declare(types);
    sites::declare(types);
}
