//! Tiltyard's prompts and the user's, and how a question becomes a request.

use std::{fs, io::Read, path::Path};

use serde::{Deserialize, Serialize};
use tiltyard_chat::{Message, Request};
use tiltyard_model::{JudgeQuestion, JudgeTopic};

use crate::{
    template::{Slot, Template, quote},
    verdict::{Reading, Unclear, Words},
};

const WEBARENA_MAX_TOKENS: u32 = 768;
const MAX_FILE_KIB: u64 = 64;
/// A longer question is refused and not shortened, since its end could change the verdict.
const MAX_QUESTION_CHARS: usize = 20_000;

/// One wording, for both topics. What it serialises is what its hash covers.
#[derive(Debug, Clone, Serialize)]
pub struct Prompt {
    #[serde(skip)]
    name: String,
    system: Option<String>,
    same_answer: Template,
    same_reason: Template,
    /// A user's prompt has none: it is filled in and read as WebArena's is.
    words: Option<Words>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PromptFile {
    words: Option<Words>,
    system: Option<String>,
    same_answer: String,
    same_reason: String,
}

impl Prompt {
    /// Reads a user's file.
    pub fn read(path: &Path) -> Result<Self, String> {
        let read = || {
            let mut bytes = Vec::new();
            let limit = MAX_FILE_KIB << 10;
            fs::File::open(path)
                .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
                .map_err(|error| error.to_string())?;
            if bytes.len() as u64 > limit {
                return Err(format!("a prompt file may have at most {MAX_FILE_KIB} KiB"));
            }
            let (text, _, garbled) = encoding_rs::UTF_8.decode(&bytes);
            if garbled {
                return Err("it is not Unicode text; save it as UTF-8".into());
            }
            let prompt =
                Self::parse(&path.file_name().unwrap_or_default().to_string_lossy(), &text)?;
            match prompt.is_users() {
                true => Ok(prompt),
                false => Err("it cannot set `words`, since replies are read by WebArena's".into()),
            }
        };
        read().map_err(|problem: String| format!("{}: {problem}", path.display()))
    }

    pub(crate) fn direct() -> Self {
        Self::own(("direct", include_str!("../prompts/direct.toml")))
    }

    pub(crate) fn panel() -> Vec<Self> {
        let files = [
            ("facts", include_str!("../prompts/facts.toml")),
            ("reader", include_str!("../prompts/reader.toml")),
            ("sceptic", include_str!("../prompts/sceptic.toml")),
        ];
        files.map(Self::own).into()
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_users(&self) -> bool {
        self.words.is_none()
    }

    /// The request that asks the question, and how to read its reply.
    pub(crate) fn put(
        &self,
        question: &JudgeQuestion,
        max_tokens: u32,
    ) -> Result<(Request, Reading), Unclear> {
        let JudgeQuestion { topic, intent, reference, answer } = question;
        let texts = [intent.as_str(), reference, answer];
        if texts.iter().map(|text| text.chars().count()).sum::<usize>() > MAX_QUESTION_CHARS {
            let problem = format!("the question has more than {MAX_QUESTION_CHARS} characters");
            return Err(Unclear { problem, next_step: "review it yourself" });
        }
        let words = self.words.as_ref().map(|words| words.absent_from(&texts));
        let template = match topic {
            JudgeTopic::SameAnswer => &self.same_answer,
            JudgeTopic::SameReasonForImpossible => &self.same_reason,
        };
        let shown = |text: &str| if self.is_users() { text.to_owned() } else { quote(text) };
        let text = template.fill(|slot| match slot {
            Slot::Intent => shown(intent),
            Slot::Reference => shown(reference),
            Slot::Answer => shown(answer),
            Slot::Yes => words.iter().map(|words| words.yes.as_str()).collect(),
            Slot::No => words.iter().map(|words| words.no.as_str()).collect(),
        });
        let mut request = Request::new(vec![Message::User(text)], max_tokens);
        request.system = self.system.clone();
        request.temperature = Some(0.0);
        if self.is_users() {
            request.top_p = Some(1.0);
            request.max_tokens = WEBARENA_MAX_TOKENS;
        }
        Ok((request, words.map_or(Reading::WebArena(*topic), Reading::LastLine)))
    }

    fn own((name, text): (&str, &str)) -> Self {
        Self::parse(name, text).expect("Tiltyard's prompts are tested")
    }

    fn parse(name: &str, text: &str) -> Result<Self, String> {
        // The editor's line ends must not change what is sent, or its hash.
        let file: PromptFile = toml::from_str(&text.replace("\r\n", "\n")).map_err(|error| {
            format!(
                "{}\nA prompt file is TOML with the texts `same_answer`, `same_reason` and \
                 optionally `system`.",
                error.to_string().trim_end()
            )
        })?;
        let mut slots = vec![Slot::Intent, Slot::Reference, Slot::Answer];
        if file.words.is_some() {
            slots.extend([Slot::Yes, Slot::No]);
        }
        let template = |key: &str, text: &str| {
            Template::parse(text, &slots).map_err(|problem| format!("`{key}` {problem}"))
        };
        Ok(Self {
            name: name.to_owned(),
            same_answer: template("same_answer", &file.same_answer)?,
            same_reason: template("same_reason", &file.same_reason)?,
            system: file.system.filter(|system| !system.is_empty()),
            words: file.words,
        })
    }
}
