//! The ways of solving that go through named stages.

use serde::{Deserialize, Serialize};

/// A way to solve a cube.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Method {
    /// The two-phase search: about 20 moves
    #[default]
    Kociemba,
    /// Four nested subgroups: about 31 moves
    Thistlethwaite,
    /// Cross, F2L, OLL and PLL, as speedcubers solve: about 55 moves
    Cfop,
    /// Layer by layer in seven stages: about 110 moves
    Beginner,
}
