//! Who has the robot's devices: nobody, a controller, or the first checks. That can change while the
//! daemon runs, and a stop always reaches whoever it is.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};

use super::api::state::State;
use super::api::status::Status;
use super::background::housekeeping::Chores;
use super::controller::Controller;
use super::platform::computer::Platform;
use super::platform::system::SystemAction;
use super::trial::Trial;
use crate::error::{Code, Failure};
use crate::hardware::{Cause, Stopper};
use crate::run::{self, Description};
use crate::sync::lock;

const CHANGING: &str = "the robot is taking up its config; ask again in a moment";
const CHECKING: &str = "the robot's first checks are under way; finish them on the page, or stop them";

#[derive(Clone)]
enum Seat {
    /// With the reason.
    Empty(Failure),
    Robot(Arc<Controller>),
    Trial(Stopper),
}

pub(crate) struct Desk {
    pub is_simulated: bool,
    /// Never held for longer than a copy takes, as every stop comes through here.
    seat: Mutex<Seat>,
    /// Held by whoever changes the seat.
    chores: Mutex<Option<Chores>>,
    /// It hears every stop, and so knows when the program is ending.
    own: Stopper,
    notice: Mutex<Option<String>>,
    generation: AtomicU64,
}

/// The desk while it is empty, for whoever has cleared it.
pub(crate) struct Vacancy<'a> {
    desk: &'a Desk,
    chores: MutexGuard<'a, Option<Chores>>,
}

impl Desk {
    /// `why` says why it is empty.
    pub fn new(is_simulated: bool, why: Failure) -> Desk {
        let seat = Mutex::new(Seat::Empty(why));
        Desk {
            is_simulated,
            seat,
            chores: Mutex::default(),
            own: Stopper::default(),
            notice: Mutex::default(),
            generation: 0.into(),
        }
    }

    pub fn controller(&self) -> Result<Arc<Controller>, Failure> {
        let message = match lock(&self.seat).clone() {
            Seat::Robot(controller) => return Ok(controller),
            Seat::Empty(why) => why.message,
            Seat::Trial(_) => CHECKING.to_owned(),
        };
        Err(Failure::new(Code::State, message).with("state", State::Setup.to_string()))
    }

    pub fn status(&self) -> Status {
        let without = |reason| Status { reason: Some(reason), simulated: self.is_simulated, ..Status::default() };
        let mut status = self.controller().map_or_else(without, |controller| controller.status());
        status.warnings.extend(lock(&self.notice).clone());
        Status { generation: self.generation.load(Ordering::SeqCst), ..status }
    }

    /// Sets or clears a warning that outlasts any controller.
    pub fn notify(&self, notice: Option<String>) {
        *lock(&self.notice) = notice;
    }

    pub fn stop(&self, cause: Cause) {
        self.own.stop(cause);
        let seat = lock(&self.seat).clone();
        match seat {
            Seat::Robot(controller) => controller.stopper().stop(cause),
            Seat::Trial(stopper) => stopper.stop(cause),
            Seat::Empty(_) => {}
        }
    }

    pub fn is_ending(&self) -> bool {
        self.own.check_not_ending().is_err()
    }

    pub fn ask_system(&self, action: SystemAction) -> Result<(), Failure> {
        match self.status().state {
            _ if self.is_simulated => Err(Failure::new(Code::Usage, "a simulated robot leaves this computer alone")),
            State::Busy => Err(Failure::new(Code::State, "not while the robot is busy; wait for it, or stop it")),
            _ => action.ask_for(),
        }
    }

    /// Lets go of the devices, unless the joints are on the move or away from rest.
    pub fn clear(&self) -> Result<Vacancy<'_>, Failure> {
        let taken = |_| self.controller().err().unwrap_or_else(|| Failure::new(Code::State, CHANGING));
        let mut vacancy = Vacancy { desk: self, chores: self.chores.try_lock().map_err(taken)? };
        self.own.check_not_ending()?;
        self.controller().map_or(Ok(()), |controller| controller.retire())?;
        vacancy.empty(Failure::new(Code::State, CHANGING));
        Ok(vacancy)
    }

    /// Stops, and leaves every device safe.
    pub(super) fn shut_down(&self) {
        self.stop(Cause::Shutdown);
        Vacancy { desk: self, chores: lock(&self.chores) }.empty(Cause::Shutdown.into());
    }
}

impl Vacancy<'_> {
    pub fn empty(&mut self, why: Failure) {
        let before = std::mem::replace(&mut *lock(&self.desk.seat), Seat::Empty(why));
        if let Seat::Robot(controller) = before {
            controller.shut_down();
        }
        self.chores.take().into_iter().for_each(Chores::finish);
    }

    /// The display shows the page's `address`.
    pub fn seat(&mut self, robot: Description, platform: Arc<Platform>, address: String) -> Result<(), Failure> {
        self.desk.own.check_not_ending()?;
        let engine = Arc::new(run::engine(&robot));
        let controller = Controller::open(robot, platform, engine)?;
        *lock(&self.desk.seat) = Seat::Robot(controller.clone());
        self.desk.generation.fetch_add(1, Ordering::SeqCst);
        *self.chores = Some(Chores::start(&controller, address));
        Ok(())
    }

    /// Gives the devices to the first checks, for as long as `work` lasts.
    pub fn lend<T>(
        &mut self,
        (robot, platform): (&Description, &Platform),
        work: impl FnOnce(Trial) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let trial = Trial::begin(robot, platform)?;
        *lock(&self.desk.seat) = Seat::Trial(trial.stopper());
        let result = self.desk.own.check_not_ending().and_then(|()| work(trial));
        self.empty(Failure::new(Code::State, CHANGING));
        result
    }
}
