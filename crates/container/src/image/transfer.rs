//! One request to one mirror, for what is missing of a file.

use std::{io::SeekFrom, time::Duration};

use reqwest::{
    Client, Response, StatusCode,
    header::{ACCEPT_ENCODING, CONTENT_RANGE, ETAG, HeaderName, IF_RANGE, LAST_MODIFIED, RANGE},
};
use tiltyard_pack::Download;
use tokio::{
    fs::File,
    io::{AsyncSeekExt, AsyncWriteExt},
};
use url::{Host, Url};

use super::{
    Stage,
    disk::{free_bytes, size},
    download::is_stray_page,
    file_failure,
    partial::{Partial, Source},
};
use crate::{ContainerError, error::root_cause};

/// Enough of an answer to tell a web page from the file.
const OPENING_BYTES: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Transfer<'a> {
    pub file: &'a Download,
    pub url: &'a str,
    pub partial: &'a Partial,
    pub stage: &'a Stage,
    pub stall: Duration,
}

pub(super) enum Setback {
    /// Worth another try.
    Passing(String),
    /// Worth another mirror.
    Lasting(String),
    /// This machine's, which no mirror helps.
    Local(ContainerError),
}

impl From<ContainerError> for Setback {
    fn from(error: ContainerError) -> Self {
        Self::Local(error)
    }
}

impl Transfer<'_> {
    /// `Ok` once the part is the whole file.
    pub async fn run(&self) -> Result<(), Setback> {
        let have = self.partial.bytes();
        let earlier = self.partial.source().filter(|source| have > 0 && self.may_continue(source));
        if earlier.as_ref().is_some_and(|source| source.total_bytes == Some(have)) {
            return Ok(());
        }
        let mut response = self.request(earlier.as_ref().map(|source| (source, have))).await?;
        let status = response.status();
        if let Some(earlier) = &earlier
            && matches!(status, StatusCode::PARTIAL_CONTENT | StatusCode::RANGE_NOT_SATISFIABLE)
        {
            if let Some(source) = self.continuation(&response, earlier, have) {
                self.check_room(&source)?;
                self.partial.note(&source)?;
                return self.receive(response, &source, Vec::new()).await;
            }
            response = self.request(None).await?;
        }
        self.start_afresh(response).await
    }

    /// Bytes are joined only where a validator or a hash shows that they are of one file.
    fn may_continue(&self, source: &Source) -> bool {
        self.file.sha256.is_some() || self.own_validator(source).is_some()
    }

    fn own_validator<'a>(&self, source: &'a Source) -> Option<&'a str> {
        source.validator.as_deref().filter(|_| source.url == without_login(self.url))
    }

    async fn request(&self, resume: Option<(&Source, u64)>) -> Result<Response, Setback> {
        let mut client = Client::builder()
            .user_agent(concat!("tiltyard/", env!("CARGO_PKG_VERSION")))
            .connect_timeout(self.stall)
            .read_timeout(self.stall);
        if is_loopback(self.url) {
            client = client.no_proxy();
        }
        let client = client.build().map_err(|error| self.setback(&error))?;
        let mut request = client.get(self.url).header(ACCEPT_ENCODING, "identity");
        if let Some((source, have)) = resume {
            request = request.header(RANGE, format!("bytes={have}-"));
            if let Some(validator) = self.own_validator(source) {
                request = request.header(IF_RANGE, validator);
            }
        }
        request.send().await.map_err(|error| self.setback(&error))
    }

    /// The answer's source, if it goes on where the part ends. Some servers ignore `If-Range`.
    fn continuation(&self, response: &Response, earlier: &Source, have: u64) -> Option<Source> {
        let range = header(response, CONTENT_RANGE)?.strip_prefix("bytes ")?;
        let (first, rest) = range.split_once('-')?;
        let total = rest.split_once('/')?.1.parse().ok().or(earlier.total_bytes)?;
        let mut source = self.source(response, Some(total));
        let known = self.own_validator(earlier);
        let changed = known.zip(source.validator.as_deref()).is_some_and(|(old, new)| old != new);
        source.validator = source.validator.or(known.map(str::to_owned));
        let same_size = earlier.total_bytes.is_none_or(|earlier| earlier == total);
        (first.parse() == Ok(have) && same_size && !changed).then_some(source)
    }

    /// The part is given up only once the answer looks like the file.
    async fn start_afresh(&self, mut response: Response) -> Result<(), Setback> {
        let status = response.status();
        if status != StatusCode::OK {
            let passing = status.is_server_error() || matches!(status.as_u16(), 408 | 429);
            let setback = if passing { Setback::Passing } else { Setback::Lasting };
            return Err(setback(format!("it answers {status}")));
        }
        let source = self.source(&response, response.content_length());
        self.check_room(&source)?;
        let mut opening = Vec::new();
        while opening.len() < OPENING_BYTES
            && let Some(chunk) = response.chunk().await.map_err(|error| self.setback(&error))?
        {
            opening.extend_from_slice(&chunk);
        }
        if is_stray_page(self.file, &opening) {
            return Err(Setback::Lasting("it gives a web page in place of the file".into()));
        }
        if opening.is_empty() {
            return Err(Setback::Lasting("it gives an empty file".into()));
        }
        self.partial.discard()?;
        self.partial.note(&source)?;
        self.receive(response, &source, opening).await
    }

    async fn receive(
        &self,
        mut response: Response,
        source: &Source,
        opening: Vec<u8>,
    ) -> Result<(), Setback> {
        let path = &self.partial.path;
        let unwritable = |error| file_failure("write", path, &error);
        // Not appending: a write that outlives a dropped job must land where it belongs.
        let opened = File::options().create(true).truncate(false).write(true).open(path).await;
        let mut part = opened.map_err(unwritable)?;
        let mut done = part.seek(SeekFrom::End(0)).await.map_err(unwritable)?;
        let mut next = Some(opening.into());
        while let Some::<bytes::Bytes>(chunk) = next {
            part.write_all(&chunk).await.map_err(unwritable)?;
            part.flush().await.map_err(unwritable)?;
            done += chunk.len() as u64;
            match source.total_bytes {
                Some(total) => self.stage.tell(None, Some((done, total))),
                None => self.stage.tell(Some(&format!("{} so far", size(done))), None),
            }
            next = response.chunk().await.map_err(|error| self.setback(&error))?;
        }
        match source.total_bytes {
            Some(total) if done < total => Err(Setback::Passing("it sent only a part".into())),
            Some(total) if done > total => {
                self.partial.discard()?;
                Err(Setback::Passing("it sent more than it announced".into()))
            }
            _ => Ok(()),
        }
    }

    fn source(&self, response: &Response, total_bytes: Option<u64>) -> Source {
        let strong = header(response, ETAG).filter(|tag| !tag.starts_with("W/"));
        let validator = strong.or(header(response, LAST_MODIFIED)).map(str::to_owned);
        Source { url: without_login(self.url), validator, total_bytes }
    }

    fn check_room(&self, source: &Source) -> Result<(), ContainerError> {
        let needed = source.total_bytes.unwrap_or(0).saturating_sub(self.partial.bytes());
        let folder = self.partial.path.parent().unwrap_or(&self.partial.path);
        match free_bytes(folder) {
            Some(free) if free < needed => Err(ContainerError::Failed(format!(
                "downloading {} takes {} more, but the disk of {} has {} free; free some space, \
                 or make that folder a link to one on a larger disk",
                self.file.file,
                size(needed),
                folder.display(),
                size(free)
            ))),
            _ => Ok(()),
        }
    }

    fn setback(&self, error: &reqwest::Error) -> Setback {
        let cause = root_cause(error);
        if error.is_timeout() {
            Setback::Passing(format!("it sent nothing for {} s", self.stall.as_secs_f32()))
        } else if error.is_builder() || error.is_redirect() {
            Setback::Lasting(cause.to_string())
        } else {
            Setback::Passing(format!("the connection failed ({cause})"))
        }
    }
}

fn header(response: &Response, name: HeaderName) -> Option<&str> {
    response.headers().get(name)?.to_str().ok()
}

/// For messages and notes, which must hold no password.
pub(super) fn without_login(url: &str) -> String {
    let Ok(mut parsed) = Url::parse(url) else { return url.to_owned() };
    parsed.set_username("").and(parsed.set_password(None)).ok();
    parsed.into()
}

fn is_loopback(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    })
}
