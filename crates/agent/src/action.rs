//! Writes actions as calls, the grammar in which any text can be quoted.

use serde_json::Value;

pub(crate) fn call(name: &str, arguments: &[Value]) -> String {
    let arguments: Vec<_> = arguments.iter().map(Value::to_string).collect();
    format!("{name}({})", arguments.join(", "))
}

pub(crate) fn stop(answer: &str) -> String {
    call("send_msg_to_user", &[answer.into()])
}
