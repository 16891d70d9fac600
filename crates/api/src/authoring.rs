//! The Author page's routes.

mod drafts;
mod proof;

use utoipa_axum::router::OpenApiRouter;

use crate::Api;

pub(crate) fn routes() -> OpenApiRouter<Api> {
    OpenApiRouter::new().merge(drafts::routes()).merge(proof::routes())
}

pub(crate) fn declare(types: &mut impl ts_rs::TypeVisitor) {
    drafts::declare(types);
    proof::declare(types);
}
