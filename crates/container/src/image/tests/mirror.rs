//! A file server on loopback that misbehaves as it is told to.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader},
    net::{TcpListener, TcpStream},
    sync::Notify,
};

pub struct Mirror {
    pub url: String,
    requests: Arc<Mutex<Vec<HashMap<String, String>>>>,
}

#[derive(Clone, Default)]
pub struct Answer {
    pub body: Vec<u8>,
    pub status: Option<u16>,
    /// A header's name and value.
    pub validator: Option<(&'static str, &'static str)>,
    pub ignores_range: bool,
    pub ignores_if_range: bool,
    pub claimed_bytes: Option<u64>,
    /// Closes after so many bytes.
    pub cut: Option<usize>,
    /// At the cut, waits for this and then sends the rest.
    pub gate: Option<Arc<Notify>>,
}

impl Mirror {
    /// It gives the answers in turn, and the last from then on.
    pub async fn start(answers: impl Into<Vec<Answer>>) -> Self {
        let answers = answers.into();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}/site.tar", listener.local_addr().unwrap());
        let requests = Arc::new(Mutex::new(Vec::new()));
        let seen = requests.clone();
        tokio::spawn(async move {
            for turn in 0.. {
                let (mut stream, _) = listener.accept().await.unwrap();
                let headers = read_headers(&mut stream).await;
                seen.lock().push(headers.clone());
                tokio::spawn(answers[turn.min(answers.len() - 1)].clone().send(headers, stream));
            }
        });
        Self { url, requests }
    }

    /// That header of each request, or nothing where it was absent.
    pub fn asked(&self, header: &str) -> Vec<String> {
        let requests = self.requests.lock();
        requests.iter().map(|headers| headers.get(header).cloned().unwrap_or_default()).collect()
    }
}

async fn read_headers(stream: &mut TcpStream) -> HashMap<String, String> {
    let (mut lines, mut headers) = (BufReader::new(stream).lines(), HashMap::new());
    while let Some(line) = lines.next_line().await.unwrap().filter(|line| !line.is_empty()) {
        headers.extend(line.split_once(": ").map(|(name, value)| (name.into(), value.into())));
    }
    headers
}

impl Answer {
    pub fn of(body: &[u8]) -> Self {
        Self { body: body.into(), validator: Some(("etag", "\"one\"")), ..Self::default() }
    }

    pub fn status(status: u16) -> Self {
        Self { status: Some(status), ..Self::default() }
    }

    pub fn cut(&self, bytes: usize) -> Self {
        Self { cut: Some(bytes), ..self.clone() }
    }

    pub fn stalled(&self, bytes: usize) -> Self {
        Self { gate: Some(Arc::default()), ..self.cut(bytes) }
    }

    async fn send(self, headers: HashMap<String, String>, mut stream: TcpStream) -> Option<()> {
        let current = |asked: &String| self.validator.is_some_and(|(_, value)| value == asked);
        let unchanged = self.ignores_if_range || headers.get("if-range").is_none_or(current);
        let range = headers.get("range").filter(|_| unchanged && !self.ignores_range);
        let first = range.map(|range| range[6..range.len() - 1].parse::<usize>().unwrap());
        let total = self.body.len();
        let (status, body, mut head) = match first {
            None => (200, &self.body[..], String::new()),
            Some(first) if first >= total => (416, &[][..], String::new()),
            Some(first) => {
                let range = format!("content-range: bytes {first}-{}/{total}\r\n", total - 1);
                (206, &self.body[first..], range)
            }
        };
        head.extend(self.validator.map(|(name, value)| format!("{name}: {value}\r\n")));
        let length = self.claimed_bytes.unwrap_or(body.len() as u64);
        let status = self.status.unwrap_or(status);
        let head = format!("HTTP/1.1 {status} -\r\n{head}content-length: {length}\r\n\r\n");
        let (start, rest) = body.split_at(self.cut.unwrap_or(usize::MAX).min(body.len()));
        stream.write_all(&[head.as_bytes(), start].concat()).await.ok()?;
        self.gate?.notified().await;
        stream.write_all(rest).await.ok()
    }
}
