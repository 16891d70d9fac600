//! The webview backend as other threads see it. Pages live on the main thread, so each operation
//! goes there and its result comes back.

use std::{
    path::PathBuf,
    rc::Rc,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
};

use async_trait::async_trait;
use tiltyard_browser::{
    BrowserError,
    driver::{Browser, ContextSpec, Driver, Events, Input, Navigation, TabId, World},
};
use tiltyard_model::{Cookie, Rect, Viewport};
use tokio::sync::mpsc;

use crate::platform::{self, Context, Tab, on_main};

pub struct WebviewBrowser;

#[async_trait]
impl Browser for WebviewBrowser {
    fn describe(&self) -> String {
        platform::describe()
    }

    async fn open(&self, spec: ContextSpec) -> Result<(Arc<dyn Driver>, Events), BrowserError> {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let id = OPENED.fetch_add(1, Ordering::Relaxed);
        // It exists first, so that the context is closed even if this future is dropped.
        let driver = WebviewDriver { id, viewport: spec.viewport };
        let (sender, events) = mpsc::unbounded_channel();
        on_main(move || Context::open(id, spec, sender)).await?;
        Ok((Arc::new(driver), events))
    }
}

struct WebviewDriver {
    id: u64,
    viewport: Viewport,
}

impl WebviewDriver {
    fn in_context<T, F, W>(&self, work: W) -> impl Future<Output = Outcome<T>> + use<T, F, W>
    where
        T: Send + 'static,
        W: FnOnce(Rc<Context>) -> F + Send + 'static,
        F: Future<Output = Outcome<T>> + 'static,
    {
        let id = self.id;
        on_main(
            move || async move { work(Context::find(id).ok_or(BrowserError::TabClosed)?).await },
        )
    }

    fn in_tab<T, F, W>(
        &self,
        tab: TabId,
        work: W,
    ) -> impl Future<Output = Outcome<T>> + use<T, F, W>
    where
        T: Send + 'static,
        W: FnOnce(Rc<Tab>) -> F + Send + 'static,
        F: Future<Output = Outcome<T>> + 'static,
    {
        self.in_context(move |context| async move { work(context.tab(tab)?).await })
    }

    fn dispose(&self) -> impl Future<Output = Outcome<()>> + use<> {
        self.in_context(async |context| {
            context.close();
            Ok(())
        })
    }
}

type Outcome<T> = Result<T, BrowserError>;

#[async_trait]
impl Driver for WebviewDriver {
    async fn new_tab(&self) -> Outcome<TabId> {
        self.in_context(async |context| context.new_tab().await).await
    }

    async fn close_tab(&self, tab: TabId) -> Outcome<()> {
        self.in_context(async move |context| context.close_tab(tab)).await
    }

    async fn show_tab(&self, tab: TabId) -> Outcome<()> {
        self.in_context(async move |context| context.show_tab(tab)).await
    }

    async fn navigate(&self, tab: TabId, to: Navigation) -> Outcome<bool> {
        self.in_tab(tab, async |tab| Ok(tab.navigate(to))).await
    }

    async fn call(&self, tab: TabId, world: World, body: &str, argument: &str) -> Outcome<String> {
        let (body, argument) = (body.to_owned(), argument.to_owned());
        self.in_tab(tab, async move |tab| tab.call(world, &body, &argument).await).await
    }

    async fn input(&self, tab: TabId, input: Input) -> Outcome<()> {
        self.in_tab(tab, async |tab| tab.input(input)).await
    }

    async fn screenshot(&self, tab: TabId) -> Outcome<Vec<u8>> {
        let snapshot = self.in_tab(tab, async |tab| tab.snapshot().await).await?;
        let viewport = self.viewport;
        let encoded = tokio::task::spawn_blocking(move || snapshot.into_png(viewport)).await;
        (encoded.unwrap_or_else(|panic| Err(panic.into())))
            .map_err(|error| BrowserError::Backend(format!("a screenshot failed: {error}")))
    }

    async fn answer_dialog(&self, tab: TabId, accept: bool, text: Option<String>) -> Outcome<()> {
        self.in_tab(tab, async move |tab| tab.answer_dialog(accept, text)).await
    }

    async fn choose_files(&self, tab: TabId, files: Vec<PathBuf>) -> Outcome<()> {
        self.in_tab(tab, async move |tab| tab.choose_files(&files)).await
    }

    async fn find(&self, tab: TabId, text: &str, backwards: bool) -> Outcome<u32> {
        let text = text.to_owned();
        self.in_tab(tab, async move |tab| tab.find(&text, backwards).await).await
    }

    async fn cookies(&self, urls: &[String]) -> Outcome<Vec<Cookie>> {
        let urls = urls.to_vec();
        self.in_context(async move |context| context.cookies(&urls).await).await
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Outcome<()> {
        let cookies = cookies.to_vec();
        self.in_context(async move |context| context.set_cookies(&cookies).await).await
    }

    async fn set_lent(&self, lent: bool) -> Outcome<()> {
        self.in_context(async move |context| context.set_lent(lent)).await
    }

    async fn highlight(&self, marks: Vec<Rect>) -> Outcome<()> {
        self.in_context(async move |context| {
            context.highlight(marks);
            Ok(())
        })
        .await
    }

    async fn close(&self) {
        let _ = self.dispose().await;
    }
}

impl Drop for WebviewDriver {
    fn drop(&mut self) {
        drop(self.dispose());
    }
}
