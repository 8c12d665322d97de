//! All the drivers together: following a path across them, and homing.

use std::sync::Arc;

use super::driver::{Driver, Flow, MotorError, Watch};
use super::grbl::Grbl;
use super::link::Traffic;
use super::marlin::Marlin;
use super::servos::Servos;
use super::settings::{BoardKind, Direction, Switch};
use super::steppers::Steppers;
use super::wiring::{Group, Wiring};
use crate::hardware::pins::{Header, Input};
use crate::robot::{Leg, Path};

/// Homing looks at the switch between short moves, which works alike on every driver. The coarse
/// stride is the most that a switch is pushed past its trip point; the fine one is the precision.
const COARSE_DEG: f64 = 1.5;
const FINE_DEG: f64 = 0.2;
/// A switch that stays closed over this distance is stuck.
const LONGEST_CLOSED_DEG: f64 = 20.0;
const HOMING_PACE: f64 = 0.25;

/// What it takes to open the drivers.
#[derive(Clone)]
pub(crate) struct Ports {
    pub wiring: Wiring,
    pub header: Arc<dyn Header>,
    pub traffic: Traffic,
    /// Above 1 only for a simulated robot that runs faster than life.
    pub time_scale: f64,
}

pub(super) struct Machine {
    wiring: Wiring,
    drivers: Vec<(Group, Box<dyn Driver>)>,
    /// For each joint, its home switch if that is on the Pi.
    switch_pins: Vec<Option<Box<dyn Input>>>,
    pub at: Vec<f64>,
}

/// Legs for one driver, which it proves done as a whole.
struct Stretch {
    driver: usize,
    legs: Vec<Leg>,
    ends_step: bool,
}

impl Machine {
    pub fn open(Ports { wiring, header, traffic, time_scale }: &Ports) -> Result<Machine, MotorError> {
        let mut drivers = Vec::new();
        // The Pi's own pins first, so that they get their safe levels even if the board is away.
        for group in [Group::Steppers, Group::Servos, Group::Board] {
            let driver: Box<dyn Driver> = match (group, wiring.board.kind) {
                _ if wiring.of(group).next().is_none() => continue,
                (Group::Steppers, _) => Box::new(Steppers::open(wiring, header.as_ref(), *time_scale)?),
                (Group::Servos, _) => Box::new(Servos::open(wiring, header.as_ref(), *time_scale)?),
                (Group::Board, BoardKind::Marlin) => Box::new(Marlin::open(wiring, traffic, *time_scale)?),
                (Group::Board, _) => Box::new(Grbl::open(wiring, traffic)?),
            };
            drivers.push((group, driver));
        }
        let pins = wiring.motors.iter().map(|motor| motor.switch.and_then(|switch| switch.pin));
        let switch_pins = pins.map(|pin| pin.map(|pin| header.input(pin.0)).transpose()).collect::<Result<_, _>>()?;
        Ok(Machine { wiring: wiring.clone(), drivers, switch_pins, at: vec![0.0; wiring.motors.len()] })
    }

    fn driver_of(&self, joint: usize) -> usize {
        let group = self.wiring.motors[joint].group();
        self.drivers.iter().position(|(other, _)| *other == group).expect("every motor's driver is open")
    }

    /// A leg that spans drivers is made by one after the other. The wiring's checks make sure that
    /// such joints need not move in step.
    fn stretches(&self, legs: &[Leg]) -> Vec<Stretch> {
        let mut stretches: Vec<Stretch> = Vec::new();
        for leg in legs {
            let mut from = leg.from.clone();
            for driver in 0..self.drivers.len() {
                let own = |joint: usize| if self.driver_of(joint) == driver { leg.to[joint] } else { from[joint] };
                let to: Vec<f64> = (0..from.len()).map(own).collect();
                if to == from {
                    continue;
                }
                let part = Leg { from: std::mem::replace(&mut from, to.clone()), to, ..*leg };
                match stretches.last_mut().filter(|last| last.driver == driver && !last.ends_step) {
                    Some(last) => last.legs.push(part),
                    None => stretches.push(Stretch { driver, legs: vec![part], ends_step: false }),
                }
            }
            stretches.last_mut().into_iter().for_each(|last| last.ends_step |= leg.ends_step);
        }
        stretches
    }

    /// Follows `path`, calling `step_done` after each step. It ends early, after a whole step, once
    /// `should_pause` says so.
    pub fn follow(
        &mut self,
        path: &Path,
        watch: &Watch,
        should_pause: impl Fn() -> bool,
        step_done: impl FnMut(),
    ) -> Result<Flow, MotorError> {
        self.run(&self.stretches(&path.legs), watch, should_pause, step_done)
    }

    fn run(
        &mut self,
        stretches: &[Stretch],
        watch: &Watch,
        should_pause: impl Fn() -> bool,
        mut step_done: impl FnMut(),
    ) -> Result<Flow, MotorError> {
        for (index, stretch) in stretches.iter().enumerate() {
            let pausing = stretch.ends_step && should_pause();
            let next = stretches.get(index + 1).filter(|next| next.driver == stretch.driver && !pausing);
            let driver = &mut self.drivers[stretch.driver].1;
            if driver.run(&stretch.legs, next.map(|next| &next.legs[..]), watch, &mut self.at)? == Flow::Stopped {
                return Ok(Flow::Stopped);
            }
            stretch.legs.last().into_iter().for_each(|leg| self.at.clone_from(&leg.to));
            if stretch.ends_step {
                step_done();
            }
            if pausing {
                break;
            }
        }
        Ok(Flow::Done)
    }

    pub fn check(&mut self) -> Result<(), MotorError> {
        self.drivers.iter_mut().try_for_each(|(_, driver)| driver.check())
    }

    pub fn release(&mut self, all: bool) -> Result<(), MotorError> {
        self.drivers.iter_mut().try_for_each(|(_, driver)| driver.release(all))
    }

    pub fn assume(&mut self, joint: usize, position_deg: f64) -> Result<(), MotorError> {
        self.at[joint] = position_deg;
        let driver = self.driver_of(joint);
        self.drivers[driver].1.assume(joint, position_deg)
    }

    /// Homes each joint that has a switch, and leaves it at rest.
    ///
    /// First each goes to its switch, in the mechanism's safe order. Only then, with everything out
    /// of the way, does each back off and come again slowly.
    pub fn home(&mut self, watch: &Watch) -> Result<Flow, MotorError> {
        let switches: Vec<(usize, Switch)> =
            self.wiring.motors.iter().filter_map(|motor| Some((motor.joint, motor.switch?))).collect();
        for &(joint, switch) in &switches {
            let whole_travel = self.wiring.joints[joint].travel_deg.map_or(360.0, |[least, most]| most - least);
            if self.creep(joint, switch, (true, COARSE_DEG, whole_travel + COARSE_DEG), watch)? == Flow::Stopped {
                return Ok(Flow::Stopped);
            }
        }
        for &(joint, switch) in &switches {
            for stage in [(false, -COARSE_DEG, LONGEST_CLOSED_DEG), (true, FINE_DEG, 4.0 * COARSE_DEG)] {
                if self.creep(joint, switch, stage, watch)? == Flow::Stopped {
                    return Ok(Flow::Stopped);
                }
            }
            self.assume(joint, switch.at_deg)?;
            if self.nudge(joint, -switch.at_deg, watch)? == Flow::Stopped {
                return Ok(Flow::Stopped);
            }
        }
        Ok(Flow::Done)
    }

    /// Moves in strides towards the switch (or away, if negative) until it is tripped or not, as wanted.
    fn creep(
        &mut self,
        joint: usize,
        switch: Switch,
        (wanted, stride_deg, farthest_deg): (bool, f64, f64),
        watch: &Watch,
    ) -> Result<Flow, MotorError> {
        let stride_deg = if switch.toward == Direction::Positive { stride_deg } else { -stride_deg };
        let mut strides = (farthest_deg / stride_deg.abs()).ceil();
        while self.is_tripped(joint, switch)? != wanted {
            if strides == 0.0 {
                let what = if wanted { "was not reached" } else { "stays pressed" };
                return Err(MotorError::Switch { joint: self.wiring.joints[joint].name.clone(), what });
            }
            if self.nudge(joint, stride_deg, watch)? == Flow::Stopped {
                return Ok(Flow::Stopped);
            }
            strides -= 1.0;
        }
        Ok(Flow::Done)
    }

    fn is_tripped(&mut self, joint: usize, switch: Switch) -> Result<bool, MotorError> {
        let driver = self.driver_of(joint);
        let closed = match &mut self.switch_pins[joint] {
            Some(pin) => !pin.is_high(),
            None => self.drivers[driver].1.limit(joint)?,
        };
        Ok(closed != switch.normally_closed)
    }

    fn nudge(&mut self, joint: usize, by_deg: f64, watch: &Watch) -> Result<Flow, MotorError> {
        let mut leg =
            Leg { from: self.at.clone(), to: self.at.clone(), pace: HOMING_PACE, settle_ms: 0.0, ends_step: false };
        leg.to[joint] += by_deg;
        self.run(&self.stretches(&[leg]), watch, || false, || {})
    }
}
