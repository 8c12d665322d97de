//! The log of what the links to boards have carried, which goes into a run's record.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use crate::sync::lock;

/// Several times what a run takes.
const KEPT_LINES: usize = 10_000;

/// The latest lines to and from the board.
#[derive(Clone, Default)]
pub(crate) struct Traffic(Arc<Mutex<VecDeque<(Instant, String)>>>);

impl Traffic {
    pub(super) fn note(&self, direction: char, bytes: &[u8]) {
        let line = match str::from_utf8(bytes) {
            Ok(text) => format!("{direction} {}", text.trim_ascii_end().escape_debug()),
            Err(_) => format!("{direction} {}", bytes.escape_ascii()),
        };
        tracing::debug!("{line}");
        let mut lines = lock(&self.0);
        if lines.len() == KEPT_LINES {
            lines.pop_front();
        }
        lines.push_back((Instant::now(), line));
    }

    /// The lines since `start`, each after its time in seconds.
    pub fn since(&self, start: Instant) -> String {
        let lines = lock(&self.0);
        let recent = lines.iter().filter(|(time, _)| *time >= start);
        recent.map(|(time, line)| format!("{:8.3} {line}\n", (*time - start).as_secs_f64())).collect()
    }
}
