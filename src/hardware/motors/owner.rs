//! The motors' worker: the owner of the position. It makes every path from where the joints are
//! at that moment, and keeps the mark on disk true.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::homing::Homing;
use super::machine::Machine;
use super::mark::Mark;
use super::order::{Event, Order, Preparation, Request};
use super::position::{Knowledge, Position};
use super::wiring::Wiring;
use crate::error::{Code, Failure};
use crate::hardware::drivers::{Flow, MotorError, Ports, Watch};
use crate::hardware::{Device, StopSignal};
use crate::robot::{Goal, RobotSettings};
use crate::sync::lock;

const IDLE_CHECK_EVERY: Duration = Duration::from_millis(200);

/// How an order ended while the drivers stayed in order.
type Ended = Result<(), Failure>;

pub(super) struct Owner {
    pub robot: RobotSettings,
    pub wiring: Wiring,
    pub ports: Ports,
    pub mark: Mark,
    pub knowledge: Arc<Mutex<Knowledge>>,
    pub inbox: Receiver<Request>,
    /// The signal of the lease under way.
    pub lease: Option<StopSignal>,
}

impl Owner {
    /// Opens the drivers, and serves until they fail or the program ends.
    pub fn serve(&mut self, device: &Device) -> Result<(), Failure> {
        let mut machine = Machine::open(&self.wiring, &self.ports)?;
        // An order from before a failure must never be carried out after it.
        while self.inbox.try_recv().is_ok() {}
        lock(&self.knowledge).needs_homing = true;
        lock(&self.knowledge).abilities = machine.abilities(self.robot.overlap);
        let rest = self.assume_rest(&mut machine)?;
        match self.position() {
            // Only joints at rest stay known through a failure.
            Position::Known(_) => self.set_known(rest),
            // A person will have to move the joints by hand.
            Position::Lost { .. } => machine.release(true)?,
        }
        device.set_ready();
        let mut idle_since = Some(Instant::now());
        while device.beat() {
            let Ok(request) = self.inbox.recv_timeout(IDLE_CHECK_EVERY) else {
                self.guarded(device, |owner| owner.idle(&mut machine, &mut idle_since))?;
                continue;
            };
            let result = self.guarded(device, |owner| owner.carry_out(&request, &mut machine, device));
            idle_since = Some(Instant::now());
            let _ = request.events.try_send(Event::Ended(result.clone().and_then(|ended| ended)));
            result.map(drop)?;
        }
        Ok(machine.release(true)?)
    }

    /// Tells the drivers that the joints are at rest, and gives those angles.
    fn assume_rest(&self, machine: &mut Machine) -> Result<Vec<f64>, MotorError> {
        let mut at = self.wiring.mechanism.rest().to_vec();
        (0..at.len()).try_for_each(|joint| machine.assume(joint, at[joint], &mut at))?;
        Ok(at)
    }

    fn position(&self) -> Position {
        lock(&self.knowledge).position.clone()
    }

    fn set_known(&self, at: Vec<f64>) {
        lock(&self.knowledge).position = Position::Known(at);
    }

    /// Whether the joints are known to be at rest, with nobody about to move them.
    fn is_resting(&self) -> bool {
        self.lease.is_none() && self.position().known().is_ok_and(|at| self.wiring.mechanism.is_at_rest(at))
    }

    fn update_mark(&mut self) {
        let warning = self.mark.set(self.is_resting());
        lock(&self.knowledge).warning = warning;
    }

    /// Does `work`. If that fails or panics, everyone knows what it means before anyone hears of it.
    fn guarded<T>(
        &mut self,
        device: &Device,
        work: impl FnOnce(&mut Owner) -> Result<T, MotorError>,
    ) -> Result<T, Failure> {
        let result = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(result) => result.map_err(|error| (error.tells_of_motion(), Failure::from(error))),
            Err(panic) => Err((false, Failure::of_panic("the motors", &*panic))),
        };
        if let Err((moved, failure)) = &result {
            // Joints that were resting are still there when the board comes back.
            if *moved || !self.is_resting() {
                lock(&self.knowledge).position.lose(failure.clone());
            }
            self.lease = None;
            device.set_problem(failure.clone());
        }
        self.update_mark();
        result.map_err(|(_, failure)| failure)
    }

    fn idle(&mut self, machine: &mut Machine, idle_since: &mut Option<Instant>) -> Result<(), MotorError> {
        // A lease that was stopped can move nothing more, whether or not its end is heard of.
        self.lease.take_if(|stop| stop.is_raised());
        let after_s = self.robot.release_after_s;
        let is_due = |since: &mut Instant| after_s > 0.0 && since.elapsed().as_secs_f64() >= after_s;
        if self.is_resting() && idle_since.take_if(is_due).is_some() {
            lock(&self.knowledge).needs_homing = true;
            return machine.release(false);
        }
        machine.check()
    }

    fn carry_out(&mut self, request: &Request, machine: &mut Machine, device: &Device) -> Result<Ended, MotorError> {
        let clock = self.ports.clock.clone();
        let watch = Watch { device, stop: &request.stop, clock: clock.as_ref() };
        let may_be_lost = matches!(request.order, Order::Begin(Preparation::Reset | Preparation::ResetUnhomed));
        let flow = match (&request.order, self.position()) {
            (Order::End, _) => {
                self.lease = None;
                Flow::Done
            }
            (Order::Doubt(why), _) => {
                lock(&self.knowledge).position.lose(why.clone());
                machine.release(true).map(|()| Flow::Done)?
            }
            _ if watch.must_stop() => Flow::Stopped,
            // A board may fail and come back while a run looks or searches.
            (_, Position::Lost { why, .. }) if !may_be_lost => return Ok(Err(why)),
            (&Order::Begin(preparation), position) => {
                self.lease = Some(request.stop.clone());
                self.update_mark();
                self.ready(preparation, position, machine, &watch)?
            }
            (Order::Go { goal, pace }, position) => {
                let mut at = position.known()?.to_vec();
                let legs = match goal.legs(&self.wiring.mechanism, &at, *pace, machine.abilities(self.robot.overlap)) {
                    Ok(legs) => legs,
                    // Only a person can help now, and that takes slack motors and a fault.
                    Err(stuck) if matches!(goal, Goal::Rest) => return Err(stuck.into()),
                    Err(refusal) => return Ok(Err(refusal)),
                };
                let may_begin = |step: usize| step < request.allowed_steps.load(Ordering::SeqCst);
                let step_done = || drop(request.events.try_send(Event::StepDone(Instant::now())));
                let flow = machine.follow(&legs, &mut at, &watch, may_begin, step_done)?;
                self.set_known(at);
                flow
            }
        };
        Ok(if flow == Flow::Done { Ok(()) } else { Err(request.stop.failure()) })
    }

    fn ready(
        &mut self,
        preparation: Preparation,
        position: Position,
        machine: &mut Machine,
        watch: &Watch,
    ) -> Result<Flow, MotorError> {
        let mut at = position.last_known().to_vec();
        let was_lost = position.known().is_err();
        if was_lost {
            at = self.assume_rest(machine)?;
        }
        let homes = match preparation {
            Preparation::Usual => lock(&self.knowledge).needs_homing,
            Preparation::Reset => was_lost,
            Preparation::ResetUnhomed | Preparation::Unhomed => false,
        };
        if homes && (Homing { machine, wiring: &self.wiring, at: &mut at, watch }).run()? == Flow::Stopped {
            lock(&self.knowledge).position.lose(Failure::new(Code::Homing, "homing was stopped before it ended"));
            return machine.release(true).map(|()| Flow::Stopped);
        }
        lock(&self.knowledge).needs_homing &= !homes;
        self.set_known(at);
        Ok(Flow::Done)
    }
}
