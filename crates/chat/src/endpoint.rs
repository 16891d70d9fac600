//! Where requests go: the API, its address and the model.

use std::{fmt, str::FromStr};

use url::{Host, Position, Url};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Api {
    /// Chat Completions, which most servers offer.
    OpenAi,
    /// The Messages API.
    Anthropic,
}

impl Api {
    const ALL: [Self; 2] = [Self::OpenAi, Self::Anthropic];

    pub fn name(self) -> &'static str {
        match self {
            Self::OpenAi => "openai",
            Self::Anthropic => "anthropic",
        }
    }

    fn provider(self) -> &'static str {
        match self {
            Self::OpenAi => "https://api.openai.com",
            Self::Anthropic => "https://api.anthropic.com",
        }
    }

    fn route(self) -> &'static str {
        match self {
            Self::OpenAi => "/chat/completions",
            Self::Anthropic => "/messages",
        }
    }

    fn is_provider(self, url: &Url) -> bool {
        url.origin().ascii_serialization() == self.provider()
    }
}

impl FromStr for Api {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let api = Self::ALL.into_iter().find(|api| api.name().eq_ignore_ascii_case(text.trim()));
        api.ok_or_else(|| format!("the API is `openai` or `anthropic`, not `{text}`"))
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Endpoint {
    api: Api,
    url: Url,
    model: String,
}

impl Endpoint {
    /// `url` is a base address as the providers' SDKs take it, or the whole one. Without it,
    /// requests go to the API's provider. Without `api`, the address or else the model's name tells.
    pub fn new(model: &str, url: Option<&str>, api: Option<Api>) -> Result<Self, String> {
        let model = model.trim();
        if model.is_empty() || model.contains(char::is_control) {
            return Err("a model's name must be one line of text".into());
        }
        let base = url.map(parse_address).transpose()?;
        let api = api.unwrap_or_else(|| likely_api(model, base.as_ref()));
        let mut url = base.map_or_else(|| parse_address(api.provider()), Ok)?;
        let path = url.path().trim_end_matches('/');
        let lacks_version = path.is_empty() || api == Api::Anthropic && !path.ends_with("/v1");
        let path = match (path.ends_with(api.route()), lacks_version) {
            (true, _) => path.to_owned(),
            (false, true) => format!("{path}/v1{}", api.route()),
            (false, false) => format!("{path}{}", api.route()),
        };
        url.set_path(&path);
        url.set_fragment(None);
        Ok(Self { api, url, model: model.to_owned() })
    }

    pub fn api(&self) -> Api {
        self.api
    }

    pub fn url(&self) -> &str {
        self.url.as_str()
    }

    pub fn model(&self) -> &str {
        &self.model
    }

    /// The provider's usual variable for its key, if this is the provider's own host.
    pub fn provider_variable(&self) -> Option<&'static str> {
        Api::ALL.into_iter().find(|api| api.is_provider(&self.url)).map(|api| match api {
            Api::OpenAi => "OPENAI_API_KEY",
            Api::Anthropic => "ANTHROPIC_API_KEY",
        })
    }

    pub(crate) fn is_local(&self) -> bool {
        is_local(&self.url)
    }
}

/// The address, without its query.
impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url[..Position::AfterPath])
    }
}

fn likely_api(model: &str, url: Option<&Url>) -> Api {
    let Some(url) = url else {
        return if model.starts_with("claude") { Api::Anthropic } else { Api::OpenAi };
    };
    let path = url.path().trim_end_matches('/');
    let by_route = Api::ALL.into_iter().find(|api| path.ends_with(api.route()));
    by_route.or(Api::ALL.into_iter().find(|api| api.is_provider(url))).unwrap_or(Api::OpenAi)
}

/// No error quotes the text, which may hold a key.
fn parse_address(text: &str) -> Result<Url, String> {
    let text = text.trim();
    let url = match text.contains("://") {
        true => Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https")),
        // Elsewhere, a guess of `http` would send the key in the clear.
        false => Url::parse(&format!("http://{text}")).ok().filter(is_local),
    };
    let url = url.ok_or(
        "the address must be a URL with `http://` or `https://`, such as http://localhost:8080/v1",
    )?;
    let names_key = |name: &str| {
        ["key", "token", "secret", "password"].iter().any(|word| name.to_lowercase().contains(word))
    };
    if !url.username().is_empty()
        || url.password().is_some()
        || url.query_pairs().any(|(name, _)| names_key(&name))
    {
        return Err("the address may not hold a password or a key".into());
    }
    Ok(url)
}

fn is_local(url: &Url) -> bool {
    // Servers print the unspecified address as theirs, and people paste it.
    match url.host() {
        Some(Host::Domain(name)) => {
            name.trim_end_matches('.').rsplit('.').next() == Some("localhost")
        }
        Some(Host::Ipv4(ip)) => ip.is_loopback() || ip.is_unspecified(),
        Some(Host::Ipv6(ip)) => ip.to_canonical().is_loopback() || ip.is_unspecified(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::{Api::*, *};

    #[test]
    fn an_address_is_completed_as_the_sdks_would() {
        let cases = [
            ("gpt-x", None, None, "https://api.openai.com/v1/chat/completions"),
            ("claude-x", None, None, "https://api.anthropic.com/v1/messages"),
            ("m", None, Some(Anthropic), "https://api.anthropic.com/v1/messages"),
            (
                "m",
                Some("https://api.anthropic.com/"),
                None,
                "https://api.anthropic.com/v1/messages",
            ),
            ("claude-x", Some("localhost:1"), None, "http://localhost:1/v1/chat/completions"),
            ("m", Some(" http://a.test/v1/ "), None, "http://a.test/v1/chat/completions"),
            ("m", Some("http://a.test/v1"), Some(Anthropic), "http://a.test/v1/messages"),
            ("m", Some("http://a.test/x"), Some(Anthropic), "http://a.test/x/v1/messages"),
            ("m", Some("http://a.test/v1/messages"), None, "http://a.test/v1/messages"),
            ("m", Some("http://a.test/chat/completions"), None, "http://a.test/chat/completions"),
            ("m", Some("http://a.test/d?v=1#x"), None, "http://a.test/d/chat/completions?v=1"),
        ];
        for (model, url, api, whole) in cases {
            let endpoint = Endpoint::new(model, url, api).unwrap();
            assert_eq!(endpoint.url(), whole);
            assert_eq!(
                endpoint.api(),
                if whole.ends_with("messages") { Anthropic } else { OpenAi }
            );
        }
    }

    #[test]
    fn a_bad_address_is_refused_unquoted() {
        for url in [
            "hunter2.test/v1",
            "ftp://hunter2.test",
            "http://hunter2 x",
            "https://me:hunter2@a.test",
            "https://a.test/v1?api-key=hunter2",
        ] {
            let error = Endpoint::new("m", Some(url), None).unwrap_err();
            assert!(error.starts_with("the address") && !error.contains("hunter2"), "{error}");
        }
    }

    #[test]
    fn loopback_is_known_in_each_spelling() {
        let local = |host| is_local(&Url::parse(&format!("http://{host}:1")).unwrap());
        for host in
            ["localhost", "a.localhost", "127.8.0.1", "[::1]", "[::ffff:127.0.0.1]", "0.0.0.0"]
        {
            assert!(local(host), "{host}");
        }
        for host in ["localhost.test", "notlocalhost", "192.0.2.1"] {
            assert!(!local(host), "{host}");
        }
    }
}
