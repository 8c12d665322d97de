//! A design has a name, and a function that makes a mechanism's graph from a few settings.

use crate::robot::graph::Graph;
use crate::settings::{Invalid, Section};

pub(crate) struct Design {
    /// Its value of `robot.mechanism`.
    pub name: &'static str,
    /// Its own keys in `[robot]`.
    pub(in crate::robot) keys: &'static [&'static str],
    /// The names of its steps, beside any that the graph has. A short travel has no half turns, but a
    /// time for one is no mistake.
    pub(in crate::robot) steps: &'static [&'static str],
    /// Its own tables at the config's top level.
    pub(in crate::robot) tables: &'static [&'static str],
    /// Takes the config's top level, and its tables `[robot]` and `[joints]`.
    pub(in crate::robot) build: fn(&Section, &Section, &Section) -> Result<Graph, Invalid>,
}

/// The quarter turns from rest, least and most, that lie within `travel`.
pub(super) fn quarters_within(key: &str, [least, most]: [f64; 2], limit: f64) -> Result<[i32; 2], Invalid> {
    Invalid::unless_within(key, least, -limit, 0.0)?;
    Invalid::unless_within(key, most, 0.0, limit)?;
    let quarters = [(least / 90.0).ceil() as i32, (most / 90.0).floor() as i32];
    match quarters {
        [0, 0] => Err(Invalid::new(key, "leaves no room for a quarter turn; it must reach -90 or 90")),
        _ => Ok(quarters),
    }
}
