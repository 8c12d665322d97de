//! What a driver tells the rest of cubebot about itself.

use super::binder::Binder;
use super::driver::{Driver, MotorError};
use super::motor::Drive;
use super::wired::Wired;
use crate::settings::Invalid;

/// One way to connect a motor.
pub(crate) struct Kind {
    /// Its value of `motors.NAME.driver`.
    pub name: &'static str,
    /// The value of `board.kind` under which the name means this; `None` if it needs no board.
    pub board: Option<&'static str>,
    /// Its own keys in `[motors.NAME]`. With `home` among them, the motor may have a switch.
    pub keys: &'static [&'static str],
    /// A table at the config's top level, and its keys there. The table is its own, or else `board`.
    pub table: Option<(&'static str, &'static [&'static str])>,
    /// Whether a motor that was slack finds its position again by itself, as a servo does.
    pub is_absolute: bool,
    /// Reads and checks one motor's keys.
    pub bind: fn(&mut Binder) -> Result<Drive, Invalid>,
    /// Kinds with the same one share a driver, and so can move in step.
    pub opener: &'static Opener,
}

#[derive(Debug)]
pub(crate) struct Opener(pub fn(&Wired) -> Result<Box<dyn Driver>, MotorError>);
