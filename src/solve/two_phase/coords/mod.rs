//! The cube as the search represents it: turns as small numbers, the cube's symmetries, and the coordinates of
//! phase 1 and phase 2.

pub(super) mod coset;
pub(super) mod perm;
pub(super) mod space;
pub(super) mod symmetry;
pub(super) mod turns;
