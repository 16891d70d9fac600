//! Templates are drawn apart from each other, so each core can take some.

use std::num::NonZero;
use std::panic::resume_unwind;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::{Problem, with_warnings};

const MOST_THREADS: usize = 8;
/// As much as a main thread has, so that how deep a template may nest does not depend on its thread.
const STACK_BYTES: usize = 8 << 20;

/// The results and the warnings come in the order of `items`, as if one thread had done it all.
pub(super) fn map<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let take_share = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let mine = turns.map_while(|at| Some((at, items.get(at)?)));
        Vec::from_iter(mine.map(|(at, item)| (at, with_warnings(|| work(item)))))
    };
    let cores = thread::available_parallelism().map_or(1, NonZero::get);
    let mut done = thread::scope(|scope| {
        // The share of a thread that cannot start goes to the others.
        let start =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take_share);
        let others = Vec::from_iter((1..cores.min(MOST_THREADS).min(items.len())).flat_map(start));
        let mut done = take_share();
        for other in others {
            done.extend(other.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        done
    });
    done.sort_by_key(|(at, _)| *at);
    let told = done.into_iter().map(|(_, (result, warnings))| {
        warnings.iter().for_each(Problem::warn);
        result
    });
    told.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Place;

    #[test]
    fn results_and_warnings_keep_their_order() {
        let numbers = Vec::from_iter(0..200);
        let (doubled, warnings) = with_warnings(|| {
            map(&numbers, |number| {
                thread::yield_now();
                Place::default().problem(number.to_string()).warn();
                number * 2
            })
        });
        assert!(doubled.into_iter().eq((0..400).step_by(2)));
        assert!(warnings.iter().map(|it| it.message.parse::<i32>().unwrap()).eq(numbers));
    }
}
