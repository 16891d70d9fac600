//! Turns plain functions into a site's router. A handler runs off the async threads, all or nothing.

use axum::body::{Bytes, to_bytes};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, RawPathParams, Request};
use axum::http::header::{ACCEPT, CACHE_CONTROL, CONTENT_TYPE, COOKIE, REFERER, SET_COOKIE};
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, get, on};
use axum::{RequestExt, Router};

use crate::sql::atomically;
use crate::{
    Bundle, Db, Form, Image, PageError, PageRequest, Reply, Session, Upload, Visit, local_url,
};

pub type Handler = fn(&Visit) -> Reply;

/// Also gets the uploaded file, if that is an [`Image`].
pub type ImageHandler = fn(&Visit, Option<&Image>) -> Reply;

/// Shows an error in the site's own look.
pub type ErrorPage = fn(&Visit, &PageError) -> Reply;

pub struct Routes {
    router: Router,
    site: Site,
}

impl Routes {
    pub fn new(host: &'static str, error_page: ErrorPage) -> Self {
        Self { router: Router::new(), site: Site { host, error_page } }
    }

    pub fn get(self, path: &str, handler: Handler) -> Self {
        self.on(MethodFilter::GET, path, Action::Plain(handler))
    }

    pub fn post(self, path: &str, handler: Handler) -> Self {
        self.on(MethodFilter::POST, path, Action::Plain(handler))
    }

    /// A page that shows a form and receives it.
    pub fn form(self, path: &str, handler: Handler) -> Self {
        self.get(path, handler).post(path, handler)
    }

    /// A page that shows a form with a file field for a picture, and receives it.
    pub fn form_with_image(self, path: &str, handler: ImageHandler) -> Self {
        self.on(MethodFilter::GET.or(MethodFilter::POST), path, Action::WithImage(handler))
    }

    pub fn bundle(mut self, bundle: &'static Bundle) -> Self {
        self.router = self.router.route(&bundle.url, get(async || bundle.response()));
        self
    }

    pub fn finish(self) -> Router {
        let not_found = Action::Plain(|_| Err(PageError::NotFound));
        let missing = move |request| self.site.serve(not_found, request);
        self.router
            .fallback(missing)
            .method_not_allowed_fallback(missing)
            .layer(DefaultBodyLimit::max(MOST_UPLOAD_BYTES))
    }

    fn on(mut self, method: MethodFilter, path: &str, action: Action) -> Self {
        let site = self.site;
        self.router =
            self.router.route(path, on(method, move |request| site.serve(action, request)));
        self
    }
}

const MOST_FORM_BYTES: usize = 1 << 20;
const MOST_UPLOAD_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
enum Action {
    Plain(Handler),
    WithImage(ImageHandler),
}

#[derive(Clone, Copy)]
struct Site {
    host: &'static str,
    error_page: ErrorPage,
}

impl Site {
    async fn serve(self, action: Action, mut request: Request) -> Response {
        let Some(db) = request.extensions().get::<Db>().cloned() else {
            return fault("the request carries no database");
        };
        let cookies =
            request.headers().get_all(COOKIE).iter().filter_map(|line| line.to_str().ok());
        let cookies = cookies.collect::<Vec<_>>().join("; ");
        let mut page = self.read_head(&mut request).await;
        let is_from_widget = request.headers().contains_key("x-requested-with") && page.wants_json;
        let file = read_body(request, &mut page).await;
        let handler = move |visit: &Visit| match (action, file) {
            (_, None) => Err(PageError::Unreadable),
            (Action::Plain(handler), _) => handler(visit),
            (Action::WithImage(handler), Some(file)) => handler(visit, Image::read(&file).as_ref()),
        };
        let answer = move || self.answer(handler, &db, &cookies, &page);
        let mut response = match tokio::task::spawn_blocking(answer).await {
            Ok(reply) => reply.unwrap_or_else(fault),
            Err(panic) => fault(panic),
        };
        // `fetch` would follow the redirect and use up the flash. The script goes there instead.
        if is_from_widget && response.status().is_redirection() {
            *response.status_mut() = StatusCode::NO_CONTENT;
        }
        response
    }

    fn answer(
        self,
        handler: impl FnOnce(&Visit) -> Reply,
        db: &Db,
        cookies: &str,
        request: &PageRequest,
    ) -> Reply {
        let db = &*db.lock();
        db.set_prepared_statement_cache_capacity(64);
        let visit = Visit { db, session: Session::resume(db, self.host, cookies)?, request };
        let token = visit.session.token();
        let mut response = atomically(db, || handler(&visit)).or_else(|error| {
            if matches!(error, PageError::Database(_) | PageError::Template(_)) {
                tracing::error!(host = self.host, path = request.path, %error, "a page failed");
            }
            (self.error_page)(&visit, &error)
        })?;
        let headers = response.headers_mut();
        headers.entry(CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
        if visit.session.token() != token
            && let Some(Ok(cookie)) = visit.session.set_cookie_header().map(HeaderValue::try_from)
        {
            headers.append(SET_COOKIE, cookie);
        }
        Ok(response)
    }

    async fn read_head(self, request: &mut Request) -> PageRequest {
        let parts = request.extract_parts::<RawPathParams>().await;
        let parts = parts
            .iter()
            .flatten()
            .fold(Form::default(), |form, (name, value)| form.and(name, value));
        let referrer = header(request.headers(), REFERER).parse::<Uri>().ok();
        let referrer = referrer.filter(|uri| uri.host() == Some(self.host));
        PageRequest {
            path: request.uri().path().to_owned(),
            parts,
            query: Form::parse(request.uri().query().unwrap_or_default().as_bytes()),
            is_post: request.method() == "POST",
            wants_json: header(request.headers(), ACCEPT).starts_with("application/json"),
            referrer: referrer
                .and_then(|uri| Some(local_url(uri.path_and_query()?.as_str())?.into())),
            ..PageRequest::default()
        }
    }
}

/// Returns the content of the uploaded file, which is empty if there is none.
async fn read_body(request: Request, page: &mut PageRequest) -> Option<Bytes> {
    let mut file = Bytes::new();
    if !page.is_post {
        return Some(file);
    }
    if !header(request.headers(), CONTENT_TYPE).starts_with("multipart/form-data") {
        page.form = Form::parse(&to_bytes(request.into_body(), MOST_FORM_BYTES).await.ok()?);
        return Some(file);
    }
    let mut parts = Multipart::from_request(request, &()).await.ok()?;
    while let Some(part) = parts.next_field().await.ok()? {
        let name = part.name().unwrap_or_default().to_owned();
        let file_name = part.file_name().map(str::to_owned);
        let bytes = part.bytes().await.ok()?;
        match file_name {
            // A file field that was left empty.
            Some(name) if name.is_empty() => {}
            Some(name) => {
                page.upload = Some(Upload { name, size_bytes: bytes.len() });
                file = bytes;
            }
            None if bytes.len() > MOST_FORM_BYTES => return None,
            None => {
                page.form =
                    std::mem::take(&mut page.form).and(&name, &String::from_utf8_lossy(&bytes))
            }
        }
    }
    Some(file)
}

fn header(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn fault(error: impl std::fmt::Display) -> Response {
    tracing::error!(%error, "a built-in site failed");
    (StatusCode::INTERNAL_SERVER_ERROR, "The site could not answer. Try again.").into_response()
}
