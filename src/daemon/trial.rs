//! The first moves of a new robot, whose description may still be wrong. One permit covers them
//! all, so a stop at any moment ends the trial.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::background::stop_socket;
use super::platform::computer::Platform;
use crate::error::{Code, Failure};
use crate::hardware::motors::Preparation;
use crate::hardware::panel::Panel;
use crate::hardware::{Cause, Device, Latch, Permit, StopSignal, Stopper};
use crate::robot::{Goal, Target};
use crate::run::{self, Description, Mounting, Rig};

pub(crate) struct Trial<'a> {
    platform: &'a Platform,
    latch: Latch,
    permit: Option<Permit>,
    panel: Option<Panel>,
    rig: Option<Rig>,
}

impl<'a> Trial<'a> {
    /// Opens the panel, and no motor yet.
    pub fn begin(description: &Description, platform: &'a Platform) -> Result<Trial<'a>, Failure> {
        let latch = Latch::default();
        let permit = latch.start(Instant::now()).ok();
        let panel = Panel::start(description.panel, platform.header.clone(), latch.stopper());
        let trial = Trial { platform, latch, permit, panel, rig: None };
        Device::wait_until_ready(&Vec::from_iter(trial.panel.iter().map(|panel| &panel.device)), || {
            trial.signal().check()
        })?;
        Ok(trial)
    }

    /// Lets `cubebot stop` reach it, where no daemon does that.
    pub fn listen_for_stops(&self, description: &Description) {
        let config = description.source.path();
        let stopper = self.stopper();
        stop_socket::listen(config, self.platform.is_simulated(), move |cause| stopper.stop(cause), || None);
    }

    pub fn stopper(&self) -> Stopper {
        self.latch.stopper()
    }

    /// Raised by any stop but the one that [`Trial::await_stop`] waits for.
    pub fn signal(&self) -> StopSignal {
        self.permit.as_ref().map(|permit| permit.signal().clone()).unwrap_or_default()
    }

    /// Waits until `by` has stopped the robot, and the button is up. Says whether that was within `patience`.
    pub fn await_stop(&mut self, by: Cause, patience: Duration) -> Result<bool, Failure> {
        let asked = Instant::now();
        let stop = self.signal();
        while !stop.is_raised() || self.panel.as_ref().is_some_and(Panel::is_down) {
            self.stopper().check_not_ending()?;
            if asked.elapsed() > patience {
                return Ok(false);
            }
            thread::sleep(Duration::from_millis(5));
        }
        if stop.cause() != Some(by) {
            return Err(stop.failure());
        }
        // A page's Stop is sent as a finger goes down, and again as it comes up.
        if by == Cause::Request {
            thread::sleep(Duration::from_secs(1));
        }
        let released = Instant::now();
        self.permit = None;
        self.permit = Some(self.latch.reset(released).map_err(|withheld| Failure::new(Code::Stopped, withheld))?);
        Ok(true)
    }

    /// Opens the motors and cameras as described now. A person has said that the joints are at rest.
    pub fn connect(&mut self, description: Description) -> Result<(), Failure> {
        self.rig = None;
        let engine = Arc::new(run::engine(&description));
        let stop = self.signal();
        let rig = self.rig.insert(self.platform.open(description, engine, self.latch.stopper())?);
        Device::wait_until_ready(&rig.devices().collect::<Vec<_>>(), || stop.check())?;
        let (rig, permit) = self.connected()?;
        rig.motors.lease(permit, Preparation::ResetUnhomed).map(drop)
    }

    fn connected(&mut self) -> Result<(&Rig, &mut Permit), Failure> {
        self.rig.as_ref().zip(self.permit.as_mut()).ok_or_else(|| Failure::new(Code::Bug, "the trial has no motors"))
    }

    /// Moves a joint by so many degrees, with `pace` scaling its speed. Nothing is homed.
    pub fn nudge(&mut self, joint: usize, by_deg: f64, pace: f64) -> Result<(), Failure> {
        let (rig, permit) = self.connected()?;
        rig.motors.lease(permit, Preparation::Unhomed)?.go(Goal::Joint(joint, Target::By(by_deg)), pace)
    }

    /// The mountings of the camera that make its pictures a cube.
    pub fn survey(&mut self, table_in_doubt: bool) -> Result<Vec<Mounting>, Failure> {
        let (rig, permit) = self.connected()?;
        run::survey(rig, permit, table_in_doubt)
    }
}
