//! One attempt's calls to the model: their size, their record, and what each fault comes to.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use tiltyard_chat::{ChatError, Client, ErrorKind, Message, Objection, Reply, Request};
use tiltyard_model::{ModelCall, PromptMessage};

use crate::{MIN_CONTEXT_TOKENS, Settings, budget::Budget, reply::Role, text::tokens};

pub(crate) const CUT_OFF: &str = "it was cut off at the limit of its length; be briefer";
/// So many faults, with never a reply, mean a wrong address or setting and not an outage.
const MOST_FAULTS_UNANSWERED: u32 = 10;
/// How far the estimate of tokens may be scaled up by what the server counts.
const MOST_DENSITY: f64 = 2.5;

/// What a run's attempts share. Nothing that shapes a prompt is here, so their order cannot matter.
#[derive(Debug)]
pub(crate) struct Line {
    pub client: Arc<Client>,
    has_answered: AtomicBool,
    faults: AtomicU32,
}

impl Line {
    pub fn new(client: Arc<Client>) -> Self {
        Self { client, has_answered: AtomicBool::new(false), faults: AtomicU32::new(0) }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Prompt {
    pub system: String,
    pub user: String,
    /// PNG.
    pub screenshot: Option<Vec<u8>>,
    pub screenshot_tokens: usize,
}

impl Prompt {
    pub fn tokens(&self) -> usize {
        tokens(&self.system) + tokens(&self.user) + self.screenshot_tokens
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Room {
    /// As estimated, not as the server counts.
    pub prompt: usize,
    pub reply: u32,
}

#[derive(Debug)]
pub(crate) enum Failure {
    /// The room has been made smaller.
    TooLong(String),
    /// The provider would not read the prompt, or the model wrote nothing within its limit.
    Declined(String),
    OutOfTime,
    Outage(String),
    Fatal(String),
}

pub(crate) struct Model {
    line: Arc<Line>,
    settings: Arc<Settings>,
    context: u32,
    reply_tokens: u32,
    /// The server's tokens for each estimated one.
    density: f64,
    /// Those not yet taken.
    pub calls: Vec<ModelCall>,
    /// The tokens and cost since the last step.
    pub bill: (Option<u64>, Option<f64>),
}

impl Model {
    pub fn new(line: Arc<Line>, settings: Arc<Settings>) -> Self {
        let (context, reply_tokens) = (settings.context_tokens, settings.reply_tokens);
        Self {
            line,
            settings,
            context,
            reply_tokens,
            density: 1.0,
            calls: Vec::new(),
            bill: (None, None),
        }
    }

    /// `allowance` is the most that the call may take of the budget.
    pub fn room(&self, allowance: Option<u64>) -> Room {
        let total = allowance.map_or(self.context, |it| it.min(self.context.into()) as u32);
        let reply = self.reply_tokens.min(total / 4).max(1);
        // A twentieth is for the server's own marks, and for the error of the estimate.
        let prompt = f64::from(total.saturating_sub(reply)) * 0.95 / self.density;
        Room { prompt: prompt as usize, reply }
    }

    pub async fn ask(
        &mut self,
        role: Role,
        prompt: &Prompt,
        room: Room,
        budget: &mut Budget,
    ) -> Result<Reply, Failure> {
        let mut request = Request::new(vec![Message::User(prompt.user.clone())], room.reply);
        request.system = Some(prompt.system.clone());
        request.temperature = self.settings.temperature;
        // The profile records it, so it may not be dropped in silence.
        request.insists_on_temperature = true;
        request.images.extend(prompt.screenshot.clone());

        let began = Instant::now();
        let mut try_begins = began;
        let record = || ModelCall { purpose: role.purpose().into(), ..ModelCall::default() };
        let sending = self.line.client.send_noting(&request, |error, wait| {
            let error = Some(format!("{}; trying again in {wait:.1?}", error.cause));
            self.calls.push(ModelCall { error, took_ms: millis(try_begins), ..record() });
            try_begins = Instant::now() + wait;
        });
        let sent = tokio::time::timeout(budget.time_left().unwrap_or(Duration::MAX), sending).await;
        budget.lost += try_begins.min(Instant::now()) - began;

        let message = |role: &str, text: &String, images| PromptMessage {
            role: role.into(),
            text: text.clone(),
            images,
        };
        let images = request.images.len() as u32;
        let messages =
            vec![message("system", &prompt.system, 0), message("user", &prompt.user, images)];
        let mut call = ModelCall { messages, took_ms: millis(try_begins), ..record() };
        let result = match sent {
            Ok(Ok(reply)) => {
                budget.pay(self.account(&mut call, prompt, &reply), try_begins.elapsed());
                Ok(reply)
            }
            Ok(Err(error)) => {
                call.error = Some(error.to_string());
                Err(self.failure(&error, prompt, room))
            }
            Err(_) => {
                call.error = Some("the time ran out before a reply came".into());
                budget.wait_in_vain(try_begins.elapsed());
                Err(Failure::OutOfTime)
            }
        };
        self.calls.push(call);
        result
    }

    /// Gives the tokens used, by estimate if the server does not count.
    fn account(&mut self, call: &mut ModelCall, prompt: &Prompt, reply: &Reply) -> u64 {
        self.line.has_answered.store(true, Relaxed);
        call.reply = Some(reply.text.clone());
        let Some(usage) = reply.usage else {
            return (prompt.tokens() + tokens(&reply.text)) as u64;
        };
        let (input, output) = (usage.input_tokens, usage.output_tokens);
        (call.input_tokens, call.output_tokens) = (Some(input), Some(output));
        let cost = |it: crate::Prices| (input as f64 * it.input + output as f64 * it.output) / 1e6;
        call.cost = self.settings.prices.map(cost);
        let used = input.saturating_add(output);
        self.bill.0 = Some(self.bill.0.unwrap_or(0).saturating_add(used));
        self.bill.1 = call.cost.map(|cost| cost + self.bill.1.unwrap_or(0.0));
        // Only upwards: a server that cuts a prompt in silence counts what it kept.
        let density = (input as f64 / prompt.tokens() as f64).min(MOST_DENSITY);
        self.density = self.density.max(density);
        used
    }

    fn failure(&mut self, error: &ChatError, prompt: &Prompt, room: Room) -> Failure {
        let cause = &error.cause;
        match (error.objection, error.kind) {
            (Some(Objection::Images), _) => Failure::Fatal(format!(
                "the model takes no images: {cause}; switch off the agent's part `screenshots`, \
                 or choose a model that can see"
            )),
            (Some(Objection::TooLong { limit: Some(limit) }), _) if limit < MIN_CONTEXT_TOKENS => {
                Failure::Fatal(format!(
                    "{cause}; the agent needs a context of at least {MIN_CONTEXT_TOKENS} tokens"
                ))
            }
            (Some(Objection::TooLong { limit }), _) => {
                let sent = prompt.tokens() as f64 * self.density + f64::from(room.reply);
                match limit {
                    Some(limit) if limit < self.context => self.context = limit,
                    Some(_) => self.density *= 1.3,
                    None => self.context = (sent * 0.6).min(f64::from(self.context) * 0.6) as u32,
                }
                Failure::TooLong(cause.clone())
            }
            (Some(Objection::ReplyTooLong { limit }), _) => {
                self.reply_tokens = limit.filter(|&it| it < room.reply).unwrap_or(room.reply / 2);
                Failure::TooLong(cause.clone())
            }
            (Some(Objection::Temperature), _) => Failure::Fatal(format!(
                "the model does not take this temperature: {cause}; leave the temperature unset"
            )),
            (Some(Objection::CutOff), _) => Failure::Declined(CUT_OFF.into()),
            (Some(Objection::Content), _) => Failure::Declined(cause.clone()),
            (_, kind) if kind.is_fatal() && kind != ErrorKind::Unreachable => {
                Failure::Fatal(error.to_string())
            }
            _ => self.outage(error.to_string()),
        }
    }

    pub fn outage(&self, cause: String) -> Failure {
        let faults = self.line.faults.fetch_add(1, Relaxed) + 1;
        match faults >= MOST_FAULTS_UNANSWERED && !self.line.has_answered.load(Relaxed) {
            true => Failure::Fatal(format!("the model has not replied in {faults} tries: {cause}")),
            false => Failure::Outage(cause),
        }
    }
}

fn millis(since: Instant) -> u64 {
    since.elapsed().as_millis() as u64
}
