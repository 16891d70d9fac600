//! Work that would hold up an async thread, such as SQL, files, hashing or a locked keyring.

use crate::AppError;

pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, AppError> {
    tokio::task::spawn_blocking(work).await.map_err(|panic| AppError::Failed(panic.to_string()))
}

pub(crate) async fn try_blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, AppError> + Send + 'static,
) -> Result<T, AppError> {
    blocking(work).await?
}
