//! Debounces a button's contact, and tells a press from a long press from a stuck button.

use std::time::{Duration, Instant};

/// Longer than a spike from the motors' wires, and too short to feel.
const CLOSED_FOR: Duration = Duration::from_millis(10);
/// Longer than a cheap switch bounces.
const OPEN_FOR: Duration = Duration::from_millis(50);
const LONG: Duration = Duration::from_millis(1500);
const HOLD: Duration = Duration::from_secs(6);
const STUCK: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    /// The button came up again soon.
    Press,
    /// It came up again after a while. Acting on release keeps a stuck button from starting anything.
    LongPress,
    /// It came up after a long while, but before it would count as stuck.
    Hold,
    /// Any of those, on the second button.
    SecondButton,
}

pub(super) struct Debouncer {
    closed: bool,
    changed: Instant,
    down_since: Option<Instant>,
    /// The present press is used up, or began before we were watching.
    spent: bool,
}

impl Debouncer {
    pub fn new(closed: bool, now: Instant) -> Debouncer {
        Debouncer { closed, changed: now, down_since: closed.then_some(now), spent: closed }
    }

    /// Makes the present press end without a gesture.
    pub fn spend(&mut self) {
        self.spent = true;
    }

    pub fn is_down(&self) -> bool {
        self.down_since.is_some()
    }

    pub fn is_stuck(&self, now: Instant) -> bool {
        self.down_since.is_some_and(|since| now - since >= STUCK)
    }

    /// Takes the contact's new level, if it has changed.
    pub fn update(&mut self, closed: Option<bool>, now: Instant) -> Option<Gesture> {
        let steady_for = now - self.changed;
        let gesture = match self.down_since {
            None if self.closed && steady_for >= CLOSED_FOR => {
                self.down_since = Some(self.changed);
                self.spent = false;
                None
            }
            Some(since) if !self.closed && steady_for >= OPEN_FOR => {
                self.down_since = None;
                match self.changed - since {
                    held if self.spent || held >= STUCK => None,
                    held if held >= HOLD => Some(Gesture::Hold),
                    held if held >= LONG => Some(Gesture::LongPress),
                    _ => Some(Gesture::Press),
                }
            }
            _ => None,
        };
        if let Some(closed) = closed.filter(|&closed| closed != self.closed) {
            self.closed = closed;
            self.changed = now;
        }
        gesture
    }
}

#[cfg(test)]
mod tests {
    use super::Gesture::*;
    use super::*;

    /// The gestures of a contact that changes at each of `edges_ms`.
    fn gestures(closed_at_first: bool, edges_ms: &[u64]) -> Vec<Gesture> {
        let start = Instant::now();
        let mut debouncer = Debouncer::new(closed_at_first, start);
        let level = |ms| edges_ms.iter().position(|&edge| edge == ms).map(|at| (at % 2 == 0) != closed_at_first);
        (0..15_000).filter_map(|ms| debouncer.update(level(ms), start + Duration::from_millis(ms))).collect()
    }

    #[test]
    fn a_bouncing_press_is_one_press() {
        assert_eq!(gestures(false, &[100, 101, 103, 106, 108, 300, 304, 320, 335, 336, 338, 339, 340, 341]), [Press]);
        assert_eq!(gestures(false, &[100, 2000]), [LongPress]);
        assert_eq!(gestures(false, &[100, 7000]), [Hold]);
    }

    #[test]
    fn spikes_and_stuck_buttons_start_nothing() {
        assert_eq!(gestures(false, &[100, 102, 500, 504]), []);
        assert_eq!(gestures(false, &[100, 12_000]), []);
        assert_eq!(gestures(true, &[500, 1000, 1200]), [Press]);
    }
}
