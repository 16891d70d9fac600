//! What a service runs, as whom, and how it is known to be up.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::{
    Work,
    file::{items, scalar},
};
use crate::{image::STOP_SECONDS, pattern};

const USUAL_READY_SECONDS: u64 = 120;
const LONGEST_SECONDS: u64 = 86_400;
const DONE: &str = "/tmp/.tiltyard-done";

impl Work<'_> {
    pub(super) fn process(&mut self) -> Result<(), String> {
        let keys = &self.service.keys;
        let entrypoint = self.arguments(&keys["entrypoint"])?;
        let command = self.arguments(&keys["command"])?;
        // All of it goes in `command`, where it can be read and can have secrets.
        if entrypoint.is_some() {
            self.layers.extend(["ENTRYPOINT []".into(), "CMD []".into()]);
        }
        let whole = entrypoint.into_iter().chain(command).flatten().collect();
        self.container.command = self.without_slots_in_scripts(whole);
        for (key, instruction) in [("working_dir", "WORKDIR"), ("user", "USER")] {
            let value = self.text(&keys[key])?.filter(|it| !it.trim_matches(':').is_empty());
            let value = value.map(|value| value.replace(char::is_control, ""));
            self.layers.extend(value.map(|value| format!("{instruction} {value}")));
        }
        self.container.shared_memory =
            self.text(&keys["shm_size"])?.map(|it| size(&it)).transpose()?;
        let grace = self.seconds(&keys["stop_grace_period"])?;
        self.container.stop_seconds = Some(grace.unwrap_or(STOP_SECONDS).clamp(1, LONGEST_SECONDS));
        self.container.may_be_killed = true;
        self.healthcheck(&keys["healthcheck"])?;
        if self.compose.is_awaited_to_end(self.service) {
            self.run_once()?;
        }
        Ok(())
    }

    /// Compose splits a text as a shell would, but runs none.
    fn arguments(&mut self, value: &Value) -> Result<Option<Vec<String>>, String> {
        let Value::Array(list) = value else {
            let Some(text) = scalar(value) else { return Ok(None) };
            let words = shlex::split(&self.variables.guarded("", &text)?);
            return words.map(Some).ok_or_else(|| "has a command with an open quote".into());
        };
        let mut arguments: Vec<String> = Vec::new();
        for text in list.iter().filter_map(scalar) {
            let flag = arguments.last().filter(|last| last.starts_with('-')).cloned();
            arguments.push(self.variables.guarded(&flag.unwrap_or_default(), &text)?);
        }
        Ok(Some(arguments))
    }

    /// A shell gets a secret as a variable, so that it does not act on what the value holds.
    fn without_slots_in_scripts(&mut self, mut arguments: Vec<String>) -> Vec<String> {
        if let [program, flags, script, ..] = &mut arguments[..]
            && program.ends_with("sh")
            && flags.starts_with('-')
            && flags.ends_with('c')
        {
            for name in Vec::from_iter(self.variables.secrets.keys().cloned()) {
                let slot = format!("{{{{{name}}}}}");
                if script.contains(&slot) {
                    let own = format!("SECRET_{name}");
                    *script = as_variable(script, &slot, &own);
                    self.set(&own, slot);
                }
            }
        }
        arguments
    }

    fn healthcheck(&mut self, check: &Value) -> Result<(), String> {
        let test = match &check["test"] {
            _ if check["disable"] == true => return Ok(()),
            Value::String(script) => json!(["sh", "-c", script]),
            test => match items(test) {
                [kind, rest @ ..] if kind == "CMD" => json!(rest),
                [kind, rest @ ..] if kind == "CMD-SHELL" => {
                    json!(["sh", "-c", Vec::from_iter(rest.iter().filter_map(scalar)).join(" ")])
                }
                [] => return Ok(()),
                [kind, ..] if kind == "NONE" => return Ok(()),
                _ => return Err("has a `healthcheck.test` without `CMD` or `CMD-SHELL`".into()),
            },
        };
        let run = self.arguments(&test)?.unwrap_or_default();
        let run = self.without_slots_in_scripts(run);
        let retries = self.text(&check["retries"])?.and_then(|it| it.parse().ok()).unwrap_or(3_u64);
        let tries = retries.saturating_mul(self.seconds(&check["interval"])?.unwrap_or(30));
        let seconds = tries.saturating_add(self.seconds(&check["start_period"])?.unwrap_or(0));
        let seconds = Some(seconds.min(LONGEST_SECONDS)).filter(|it| *it > USUAL_READY_SECONDS);
        self.container.ready = Some((run, seconds));
        Ok(())
    }

    /// A container that ends is a fault in a pack, so this one waits once its work is done.
    fn run_once(&mut self) -> Result<(), String> {
        let mut work = std::mem::take(&mut self.container.command);
        if work.is_empty() {
            work = self.facts.map(|facts| facts.command.clone()).unwrap_or_default();
        }
        if work.is_empty() {
            return Err("runs to its end, and its command is not known; give it a `command`".into());
        }
        let script = format!(
            "test -e {DONE} || {{ \"$@\" && touch {DONE}; }} || exit; trap exit TERM; \
             sleep 2147483647 & wait"
        );
        self.container.command =
            [vec!["sh".into(), "-c".into(), script, "sh".into()], work].concat();
        self.container.ready = Some((vec!["test".into(), "-e".into(), DONE.into()], Some(600)));
        self.note("it runs once, before the snapshot, and then idles, since no container may end.");
        Ok(())
    }

    /// Such as `1m30s`, rounded up.
    fn seconds(&mut self, value: &Value) -> Result<Option<u64>, String> {
        static PART: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\d+(?:\.\d+)?)(us|ms|s|m|h)"));
        let Some(text) = self.text(value)? else { return Ok(None) };
        if !["", "0"].contains(&PART.replace_all(&text, "").trim()) {
            return Err(format!("has the duration `{text}`; write it like `1m30s`"));
        }
        let seconds = PART.captures_iter(&text).map(|part| {
            let unit = [("us", 1e-6), ("ms", 1e-3), ("m", 60.0), ("h", 3600.0)];
            let unit = unit.iter().find(|(name, _)| *name == &part[2]).map_or(1.0, |it| it.1);
            part[1].parse::<f64>().unwrap_or_default() * unit
        });
        Ok(Some(seconds.sum::<f64>().ceil() as u64))
    }
}

/// `script` with each `slot` as one word's worth of `variable`, in whichever quotes it stands.
fn as_variable(script: &str, slot: &str, variable: &str) -> String {
    let (mut out, mut quote, mut is_escaped) = (String::new(), None, false);
    for (index, part) in script.split(slot).enumerate() {
        if index > 0 {
            out += &match quote {
                Some('"') => format!("${{{variable}}}"),
                Some(_) => format!("'\"${variable}\"'"),
                None => format!("\"${variable}\""),
            };
        }
        for c in part.chars() {
            match (c, quote) {
                _ if std::mem::take(&mut is_escaped) => {}
                ('\\', None | Some('"')) => is_escaped = true,
                ('"' | '\'', None) => quote = Some(c),
                _ if quote == Some(c) => quote = None,
                _ => {}
            }
        }
        out += part;
    }
    out
}

/// Compose's units are powers of 1,024.
fn size(text: &str) -> Result<String, String> {
    static SIZE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)^(\d+(?:\.\d+)?)\s*([kmg]?)i?b?$"));
    let found = SIZE.captures(text.trim());
    let found = found.ok_or_else(|| format!("has the size `{text}`; write it like `256m`"))?;
    Ok(match &found[2] {
        "" => format!("{} MiB", (found[1].parse::<f64>().unwrap_or_default() / 1_048_576.0).ceil()),
        unit => format!("{} {}iB", &found[1], unit.to_uppercase()),
    })
}
