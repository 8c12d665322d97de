//! A simulated robot. It takes wire bytes, pin edges and pulse widths, and gives back replies and
//! pixels. It has its own geometry and uses no planner, vision or driver code, so that it can catch
//! their mistakes.

mod blueprint;
mod body;
mod camera;
mod grbl;
mod marlin;
mod motion;
mod port;
mod world;

use std::io;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub(crate) use blueprint::{Actuator, Blueprint, Firmware, HomeSwitch, Part, ServoLine, Shape};
pub(crate) use camera::film;
pub(crate) use world::{BoardFault, CameraFault, World};

/// The world, as the simulated devices share it.
#[derive(Clone)]
pub(crate) struct Shared(Arc<Mutex<World>>);

impl Shared {
    /// The world as it is now.
    pub fn lock(&self) -> MutexGuard<'_, World> {
        let mut world = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        world.catch_up();
        world
    }
}

/// A robot that exists until this is dropped.
pub(crate) struct Robot {
    pub world: Shared,
    board: Option<port::Port>,
}

impl Robot {
    pub fn build(blueprint: Blueprint) -> io::Result<Robot> {
        let firmware = blueprint.firmware;
        let world = Shared(Arc::new(Mutex::new(World::new(blueprint))));
        let board = firmware.map(|firmware| match firmware {
            Firmware::Marlin => port::Port::open(&world, marlin::Marlin::default()),
            _ => port::Port::open(&world, grbl::Grbl::new(firmware, &world.lock().blueprint)),
        });
        Ok(Robot { board: board.transpose()?, world })
    }

    /// The motor board's serial port, if it has a board.
    pub fn port(&self) -> Option<PathBuf> {
        self.board.as_ref().map(port::Port::path)
    }
}
