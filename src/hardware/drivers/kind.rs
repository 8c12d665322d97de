//! What a driver tells the rest of cubebot about itself, and what it is given to open.

use std::any::Any;
use std::sync::Arc;

use super::binder::Binder;
use super::driver::{Driver, MotorError};
use super::motor::{Drive, Motor};
use crate::hardware::Clock;
use crate::hardware::links::board::BoardSettings;
use crate::hardware::links::line::Traffic;
use crate::hardware::pins::header::Header;
use crate::robot::Mechanism;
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

/// Where drivers find their devices.
#[derive(Clone)]
pub(crate) struct Ports {
    pub board: BoardSettings,
    pub header: Arc<dyn Header>,
    pub clock: Arc<dyn Clock>,
    pub traffic: Traffic,
    /// A serial port on which something else answers in place of the owner's program.
    pub program_stand_in: Option<String>,
}

/// What one driver is to move.
pub(crate) struct Wired<'a> {
    pub motors: Vec<&'a Motor>,
    pub mechanism: &'a Arc<Mechanism>,
    pub ports: &'a Ports,
}

impl Wired<'_> {
    /// The motors that are connected in the way of `T`.
    pub fn by<T: Any>(&self) -> impl Iterator<Item = (&Motor, &T)> {
        self.motors.iter().filter_map(|&motor| Some((motor, motor.drive()?)))
    }
}
