//! Lists the solving methods and their names.

use serde::{Deserialize, Serialize};

/// A way to solve a cube.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    clap::ValueEnum,
    schemars::JsonSchema,
    strum::Display,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Method {
    /// The two-phase search: about 20 moves
    #[default]
    Kociemba,
    /// Four nested subgroups: about 31 moves
    Thistlethwaite,
    /// Cross, F2L, OLL and PLL, as speedcubers solve: under 60 moves
    Cfop,
    /// Layer by layer in seven stages: over 100 moves
    Beginner,
}
