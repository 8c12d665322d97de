//! The limits at which a search stops, and the solution that it returns.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::cube::{FaceMove, spell};

/// How long a search takes when it is given no limit.
pub(super) const DEFAULT_TIME: Duration = Duration::from_millis(100);
/// How long it may take when it is limited only by [`Limits::max_moves`].
const DEFAULT_TIME_FOR_MAX_MOVES: Duration = Duration::from_secs(10);

/// When a search stops improving its answer. It always gives one, so it may pass these limits by
/// the time that a first answer takes: milliseconds, and longer with small tables.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Limits {
    time: Option<Duration>,
    pub(super) threads: usize,
    pub(super) nodes: Option<u64>,
    pub(super) max_moves: Option<usize>,
    pub(super) cancel: Option<Arc<AtomicBool>>,
}

impl Limits {
    /// One thread, for 0.1 s.
    pub fn new() -> Limits {
        Limits::default()
    }

    /// Stops after `time`. Without this, a search that is limited by nodes has no deadline, one for
    /// [`Limits::max_moves`] has 10 s, and any other has 0.1 s.
    pub fn time(self, time: Duration) -> Limits {
        Limits { time: Some(time), ..self }
    }

    /// Searches on this many threads, from 1 to 256.
    pub fn threads(self, threads: usize) -> Limits {
        Limits { threads, ..self }
    }

    /// Stops after about this many table look-ups, however fast the machine is.
    pub fn nodes(self, nodes: u64) -> Limits {
        Limits { nodes: Some(nodes), ..self }
    }

    /// Stops at the first answer with at most this many moves. If another limit comes first, or
    /// there is no such answer, the best one is returned, and is longer.
    pub fn max_moves(self, moves: usize) -> Limits {
        Limits { max_moves: Some(moves), ..self }
    }

    /// Stops when `flag` becomes true.
    pub fn cancel(self, flag: Arc<AtomicBool>) -> Limits {
        Limits { cancel: Some(flag), ..self }
    }

    pub(super) fn time_allowed(&self) -> Option<Duration> {
        let default = if self.max_moves.is_some() { DEFAULT_TIME_FOR_MAX_MOVES } else { DEFAULT_TIME };
        self.time.or(self.nodes.is_none().then_some(default))
    }
}

/// Moves that solve a cube. They print in Singmaster notation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    pub(super) moves: Vec<FaceMove>,
    pub(super) cost: u32,
    pub(super) nodes: u64,
    pub(super) proven: bool,
}

impl Solution {
    /// The moves, in the order in which to make them.
    pub fn moves(&self) -> &[FaceMove] {
        &self.moves
    }

    /// How many table look-ups the search made.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Whether the search ended because nothing better exists.
    pub fn is_optimal(&self) -> bool {
        self.proven
    }

    /// The exact price: milliseconds for a robot, or the number of face turns.
    pub(crate) fn cost(&self) -> u32 {
        self.cost
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&spell(&self.moves))
    }
}
