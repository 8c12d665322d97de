//! The trait that the coordinates of both phases implement, so that one table builder serves both.

use super::turns::{Turn, TurnSet, set_bits};

/// The states and turns of one phase. States that are alike under a symmetry have the same keys.
pub(in crate::solve) trait Space: Sync {
    type State: Copy + Default + Eq + Send + Sync;
    const GOAL: Self::State;
    const TURNS: TurnSet;
    /// The turns that lead away from the goal.
    const LEAVING: TurnSet;
    /// Whether a table lists several blocks at once. That saves look-ups, but needs more entries where many
    /// ways lead to one state.
    const LONG_WORDS: bool;

    fn after(&self, state: Self::State, turn: Turn) -> Self::State;

    /// The upright symmetries, as bits, that make the corners of `state` the least of their kind.
    fn reducing(&self, state: Self::State) -> u16;

    /// A number that only the image of `state` under a reducing symmetry has.
    fn key_by(&self, state: Self::State, symmetry: usize) -> u64;

    /// Every key of `state` and its images: more than one where the corners are symmetric.
    #[inline]
    fn keys(&self, state: Self::State) -> impl Iterator<Item = (u64, usize)> {
        set_bits(self.reducing(state).into()).map(move |symmetry| (self.key_by(state, symmetry), symmetry))
    }
}
