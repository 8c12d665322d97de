//! Starts the solver's worker threads, which must never delay other work.

use std::num::NonZero;
use std::thread;

/// More than any board has; it keeps a mistyped number from exhausting the machine.
pub(crate) const MAX_THREADS: usize = 256;

/// Enough for a thread of normal priority to take the core at once, and little enough that other
/// programs do not starve a search. Guessed.
const NICER_BY: i32 = 5;

pub(crate) fn all_cores() -> usize {
    thread::available_parallelism().map_or(1, NonZero::get)
}

/// Runs `work` on each of `threads` new threads of low priority, and waits for them. The caller
/// keeps its own priority, since it could not raise it again; it works only if no thread can start.
pub(super) fn run(threads: usize, work: impl Fn() + Sync) {
    thread::scope(|scope| {
        let start = |_: &usize| {
            let worker = thread::Builder::new().name("solver".to_owned()).spawn_scoped(scope, || {
                // On Linux this changes the calling thread alone.
                let _ = rustix::process::nice(NICER_BY);
                work();
            });
            worker.is_ok()
        };
        if (0..threads.clamp(1, MAX_THREADS)).take_while(start).count() == 0 {
            work();
        }
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use super::*;

    #[test]
    fn workers_are_nicer_than_their_caller_who_stays_as_it_was() {
        let niceness = || rustix::process::getpriority_process(None).unwrap();
        let before = niceness();
        let seen = Mutex::new(Vec::new());
        run(3, || seen.lock().unwrap().push(niceness()));
        assert_eq!(seen.into_inner().unwrap(), [(before + NICER_BY).min(19); 3]);
        assert_eq!(niceness(), before);
    }
}
