//! Standard input and output, as a transport.

use std::io::{self, BufRead};

use bytes::Bytes;
use tokio::{io::AsyncRead, sync::mpsc};
use tokio_util::io::StreamReader;

/// Tokio's own standard input would keep the runtime from ending on a signal for as long as the
/// host holds its end open, so a plain thread reads it.
pub(crate) fn transport() -> (impl AsyncRead + Send + Unpin, tokio::io::Stdout) {
    let (sender, mut chunks) = mpsc::channel::<io::Result<Bytes>>(1);
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        loop {
            let chunk = match input.fill_buf() {
                Ok([]) => return,
                Ok(chunk) => Bytes::copy_from_slice(chunk),
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return drop(sender.blocking_send(Err(error))),
            };
            input.consume(chunk.len());
            if sender.blocking_send(Ok(chunk)).is_err() {
                return;
            }
        }
    });
    let chunks = futures_util::stream::poll_fn(move |context| chunks.poll_recv(context));
    (StreamReader::new(chunks), tokio::io::stdout())
}
