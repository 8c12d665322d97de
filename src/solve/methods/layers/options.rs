//! The choices that CFOP and the beginner's method leave to the solver.
//!
//! A cube's colours are known only by the sides on which their centres lie, so choices name sides.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize};

use crate::cube::Face;

/// Deserialises from the like of `{"cross": "D", "pairs": ["FR"]}`; both keys are optional.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Options {
    /// The side whose centre has the colour of the cross. The default is U, which is white on a
    /// cube held as for scrambling.
    #[serde(deserialize_with = "side")]
    pub cross: Face,
    /// The F2L pairs to solve first, in this order; the rest follow in the best one. A pair that is
    /// solved, or that [`Pair::borders`] denies, is passed over.
    pub pairs: Vec<Pair>,
}

impl Default for Options {
    fn default() -> Options {
        Options { cross: Face::U, pairs: Vec::new() }
    }
}

impl Options {
    /// Reads a side's letter, or its colour on a cube with white on top and green in front.
    pub fn parse_side(name: &str) -> Result<Face, &'static str> {
        let colours = ["white", "red", "green", "yellow", "orange", "blue"];
        let is_named =
            |side: &Face| [&side.to_string(), colours[side.index()]].iter().any(|n| name.eq_ignore_ascii_case(n));
        Face::ALL
            .into_iter()
            .find(is_named)
            .ok_or("use one of U R F D L B, or white, red, green, yellow, orange or blue")
    }
}

fn side<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Face, D::Error> {
    Options::parse_side(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

/// An F2L pair, named by the two sides whose centres have the colours of its edge, such as `FR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Pair([Face; 2]);

impl Pair {
    pub(in crate::solve) fn new(mut sides: [Face; 2]) -> Pair {
        // The order in which cubers name an edge: U or D, then F or B, then R or L.
        sides.sort_by_key(|side| [0, 2, 1][side.index() % 3]);
        Pair(sides)
    }

    /// Whether this is one of the four pairs of a cross on that side.
    pub fn borders(self, cross: Face) -> bool {
        self.0.iter().all(|side| cross.borders().contains(side))
    }
}

impl FromStr for Pair {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Pair, Self::Err> {
        match name.trim().to_ascii_uppercase().chars().map(Face::from_letter).collect::<Vec<_>>()[..] {
            [Some(one), Some(other)] if one.borders().contains(&other) => Ok(Pair::new([one, other])),
            _ => Err("name a pair by two neighbouring sides, such as FR"),
        }
    }
}

impl TryFrom<String> for Pair {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Pair, Self::Error> {
        name.parse()
    }
}

impl From<Pair> for String {
    fn from(pair: Pair) -> String {
        pair.to_string()
    }
}

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0[0], self.0[1])
    }
}
