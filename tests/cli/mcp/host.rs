//! The least of an MCP host. It shakes hands as hosts did before the protocol's 2026 revision,
//! which the official client covers.

use std::{
    io::{BufRead, BufReader, Write},
    process::{ChildStdout, Stdio},
};

use serde_json::{Value, json};

use crate::support::{Process, Tiltyard, text};

pub struct Host {
    pub process: Process,
    replies: BufReader<ChildStdout>,
    pub greeting: Value,
    asked: u32,
}

impl Host {
    pub fn connect(tiltyard: &Tiltyard, flags: &[&str]) -> Self {
        let mut command = tiltyard.command(&[&["mcp"], flags].concat());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap());
        let mut host = Self { process: Process(child), replies, greeting: Value::Null, asked: 0 };
        let client = json!({ "name": "test\nhost", "version": "7" });
        let hello =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        host.greeting = host.ask("initialize", hello)["result"].take();
        host.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        host
    }

    /// The next line must be the reply, so anything else on standard output fails the test.
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.asked += 1;
        self.send(
            json!({ "jsonrpc": "2.0", "id": self.asked, "method": method, "params": params }),
        );
        let mut line = String::new();
        self.replies.read_line(&mut line).unwrap();
        let reply: Value = serde_json::from_str(&line).expect(&line);
        assert_eq!(reply["id"], self.asked, "{reply}");
        reply
    }

    pub fn tools(&mut self) -> Vec<String> {
        let listed = self.ask("tools/list", json!({}));
        listed["result"]["tools"].as_array().unwrap().iter().map(|it| text(&it["name"])).collect()
    }

    pub fn result(&mut self, tool: &str, arguments: Value) -> Value {
        self.ask("tools/call", json!({ "name": tool, "arguments": arguments }))["result"].take()
    }

    /// The text of a call that must work and say each of these.
    #[track_caller]
    pub fn call(&mut self, tool: &str, arguments: Value, parts: &[&str]) -> String {
        said(&self.result(tool, arguments), false, parts)
    }

    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value, parts: &[&str]) -> String {
        said(&self.result(tool, arguments), true, parts)
    }

    /// Closes the server's input, and gives its exit code.
    pub fn go_away(mut self) -> Option<i32> {
        self.process.0.wait().unwrap().code()
    }

    fn send(&mut self, message: Value) {
        writeln!(self.process.0.stdin.as_mut().unwrap(), "{message}").unwrap();
    }
}

#[track_caller]
fn said(result: &Value, is_error: bool, parts: &[&str]) -> String {
    assert_eq!(result["isError"], is_error, "{result}");
    let words = text(&result["content"][0]["text"]);
    for part in parts {
        assert!(words.contains(part), "`{part}` is not in: {words}");
    }
    words
}
