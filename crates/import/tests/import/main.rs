mod browsergym;
mod refusals;
mod tables;

use tiltyard_import::{Batch, read_table};

const HEADER: &str = "actor,kind,task,passed,template,seconds\n";

#[track_caller]
fn read(table: impl AsRef<[u8]>) -> Batch {
    let mut batches = read_table("t.csv", table.as_ref()).unwrap_or_else(|why| panic!("{why}"));
    assert_eq!(batches.len(), 1);
    batches.remove(0)
}

/// Each result as `actor|kind|task|verdict|template|milliseconds`.
fn lines(batch: &Batch) -> Vec<String> {
    let line = |it: &tiltyard_import::ReadResult| {
        let template = it.template.as_deref().unwrap_or_default();
        let time = it.elapsed_ms.map_or(String::new(), |time| time.to_string());
        let (name, kind) = (&it.actor.name, it.actor.kind);
        format!("{name}|{kind:?}|{}|{:?}|{template}|{time}", it.task, it.verdict)
    };
    batch.results.iter().map(line).collect()
}
