//! The one thread that writes. Writes that wait together are committed together.

use std::{
    iter,
    sync::mpsc::{self, Receiver, Sender},
    thread::{self, JoinHandle},
};

use rusqlite::{Connection, TransactionBehavior};

use crate::StoreError;

/// Bounds how long other processes wait for the database.
const BATCH_LIMIT: usize = 64;

type Queue = Sender<Box<dyn Job>>;

pub(crate) struct Writer {
    running: Option<(Queue, JoinHandle<()>)>,
}

impl Writer {
    pub fn start(connection: Connection) -> Result<Self, StoreError> {
        let (queue, jobs) = mpsc::channel();
        let builder = thread::Builder::new().name("store-writer".to_owned());
        let thread = builder.spawn(move || work(connection, &jobs));
        let thread = thread.map_err(|error| StoreError::Stopped(error.to_string()))?;
        Ok(Self { running: Some((queue, thread)) })
    }

    /// Blocks until all that `write` did is on disk, or none of it. It may run more than once.
    pub fn write<T: Send + 'static>(
        &self,
        write: impl Fn(&Connection) -> Result<T, StoreError> + Send + 'static,
    ) -> Result<T, StoreError> {
        let (job, answer) = job(write);
        if let Some((queue, _)) = &self.running {
            queue.send(job).ok();
        }
        answer.recv().map_err(|_| StoreError::Stopped("its writer ended".to_owned()))?
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((queue, thread)) = self.running.take() {
            drop(queue);
            thread.join().ok();
        }
    }
}

trait Job: Send {
    /// Tells whether the write succeeded.
    fn run(&mut self, transaction: &Connection) -> bool;
    fn answer(self: Box<Self>, committed: rusqlite::Result<()>);
}

struct Write<F, T> {
    write: F,
    result: Option<Result<T, StoreError>>,
    reply: Sender<Result<T, StoreError>>,
}

fn job<T: Send + 'static>(
    write: impl Fn(&Connection) -> Result<T, StoreError> + Send + 'static,
) -> (Box<dyn Job>, Receiver<Result<T, StoreError>>) {
    let (reply, answer) = mpsc::channel();
    (Box::new(Write { write, result: None, reply }), answer)
}

impl<T: Send, F: Fn(&Connection) -> Result<T, StoreError> + Send> Job for Write<F, T> {
    fn run(&mut self, transaction: &Connection) -> bool {
        self.result.insert((self.write)(transaction)).is_ok()
    }

    fn answer(self: Box<Self>, committed: rusqlite::Result<()>) {
        let result = match (self.result, committed) {
            (Some(Err(error)), _) => Err(error),
            (_, Err(error)) => Err(error.into()),
            (Some(Ok(value)), Ok(())) => Ok(value),
            (None, Ok(())) => return,
        };
        self.reply.send(result).ok();
    }
}

fn work(mut connection: Connection, jobs: &Receiver<Box<dyn Job>>) {
    while let Ok(first) = jobs.recv() {
        let mut batch: Vec<_> =
            iter::once(first).chain(jobs.try_iter()).take(BATCH_LIMIT).collect();
        let together = batch.len() > 1 && commit(&mut connection, &mut batch).is_ok();
        // Some failures, such as a full disk, undo a whole transaction. Then each goes alone.
        for mut job in batch {
            let alone = std::slice::from_mut(&mut job);
            let committed = if together { Ok(()) } else { commit(&mut connection, alone) };
            job.answer(committed);
        }
    }
}

fn commit(connection: &mut Connection, batch: &mut [Box<dyn Job>]) -> rusqlite::Result<()> {
    let mut transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    for job in batch {
        let mut savepoint = transaction.savepoint()?;
        if !job.run(&savepoint) {
            savepoint.rollback()?;
        }
        savepoint.commit()?;
    }
    transaction.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs the scripts as one batch. Gives which succeeded, and the numbers that were kept.
    fn batch(scripts: &[&'static str]) -> (Vec<bool>, String) {
        let folder = tempfile::tempdir().unwrap();
        let open = || Connection::open(folder.path().join("test.db")).unwrap();
        open().execute_batch("CREATE TABLE t (n UNIQUE)").unwrap();
        let (queue, jobs) = mpsc::channel();
        let mut answers = Vec::new();
        for &sql in scripts {
            let (job, answer) = job(move |db| Ok(db.execute_batch(sql)?));
            queue.send(job).unwrap();
            answers.push(answer);
        }
        drop(queue);
        work(open(), &jobs);
        let kept = open().query_row("SELECT group_concat(n) FROM t", [], |row| row.get(0));
        (answers.iter().map(|answer| answer.recv().unwrap().is_ok()).collect(), kept.unwrap())
    }

    #[test]
    fn a_failing_write_leaves_nothing_and_spares_its_batch() {
        for failing in [
            "INSERT INTO t VALUES (2); INSERT INTO t VALUES (1)",
            "INSERT INTO t VALUES (2); INSERT OR ROLLBACK INTO t VALUES (1)",
        ] {
            let outcome = batch(&["INSERT INTO t VALUES (1)", failing, "INSERT INTO t VALUES (3)"]);
            assert_eq!(outcome, (vec![true, false, true], "1,3".to_owned()), "{failing}");
        }
    }
}
