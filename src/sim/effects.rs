//! What a builder's own mechanism does, as far as its config tells. No physics is known of it.

use crate::cube::{Face, Move};

/// For each part, the angle at which it must be, if any.
pub(crate) type Posture = Vec<Option<f64>>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Habit {
    pub when: Posture,
    /// The part at each of whose positive quarter turns it happens. `None`: it happens as the posture is reached.
    pub turning: Option<usize>,
    pub effect: Vec<Move>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Habits {
    /// The first that fits counts.
    pub effects: Vec<Habit>,
    pub views: Vec<(Posture, Face)>,
}
