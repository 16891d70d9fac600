//! Attempts as tools of the Model Context Protocol. Tools parse, call a [`Yard`] and present.

mod arguments;
mod desk;
mod parts;
mod stdio;
mod tools;
mod words;
mod yard;

use std::sync::Arc;

use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    },
    service::{RequestContext, ServerInitializeError},
};
use tiltyard_app::AppError;
use tokio::sync::SetOnce;

pub use crate::yard::{Enrolment, GivenAttempt, OwnAttempts, Yard};
use crate::{desk::Desk, yard::Client};

const INSTRUCTIONS: &str = include_str!("instructions.txt");

/// A suite takes seconds to open, so the handshake goes ahead and tool calls wait for this.
pub type Opening = Arc<SetOnce<Result<Arc<dyn Yard>, AppError>>>;

/// Serves one host on standard input and output, until it goes away. The tool for saying that a
/// task is impossible tells that some are, so it is offered only with `tell_impossible`.
pub async fn serve(opening: Opening, tell_impossible: bool) -> Result<(), AppError> {
    let server = Server { desk: Arc::new(Desk::new(opening)), tools: tools::all(tell_impossible) };
    let failed = |cause: String| AppError::Failed(format!("the MCP connection failed: {cause}"));
    match server.serve(stdio::transport()).await {
        Ok(running) => running.waiting().await.map(drop).map_err(|error| failed(error.to_string())),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(error) => Err(failed(error.to_string())),
    }
}

struct Server {
    desk: Arc<Desk>,
    tools: Vec<Tool>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let name = Implementation::new("tiltyard", env!("CARGO_PKG_VERSION"));
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(name.with_title("Tiltyard"))
            .with_instructions(INSTRUCTIONS.trim_end())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.tools.iter().find(|tool| tool.name == request.name).ok_or_else(|| {
            ErrorData::invalid_params(format!("there is no tool `{}`", request.name), None)
        })?;
        let call = arguments::read(tool, request.arguments.unwrap_or_default());
        let client = context.client_info().map(|it| Client { name: it.name, version: it.version });
        let desk = self.desk.clone();
        // A host that cancels a call must not leave it half done.
        let done = tokio::spawn(async move { desk.answer(call?, client).await }).await;
        let done = done.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        // As a result, and not as a protocol error, so that the model reads it.
        let refusal = |why| CallToolResult::error(vec![ContentBlock::text(why)]);
        Ok(done.unwrap_or_else(refusal).into())
    }
}
