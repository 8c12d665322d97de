//! The motors: one worker owns every driver, follows paths, and knows whether the joints' position
//! is known.

mod axes;
mod driver;
mod grbl;
mod link;
mod machine;
mod marker;
mod marlin;
mod pca9685;
mod servos;
mod settings;
mod steppers;
mod wiring;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{Device, Latch, Worker, lock, panic_text};
use crate::failure::Failure;
use crate::robot::Path;

pub(crate) use driver::Flow;
use driver::{MotorError, Watch};
pub(crate) use link::Traffic;
use machine::Machine;
pub(crate) use machine::Ports;
pub(crate) use marker::Marker;
pub(crate) use settings::{BoardKind, BoardSettings, Chip, Direction, MotorSettings, Pca9685Settings};
pub(crate) use wiring::{Claims, Drive, Group, Motor, Wiring};

const IDLE_CHECK_EVERY: Duration = Duration::from_millis(200);
/// The worker shows life far more often than this, whatever it waits for.
const STUCK: Duration = Duration::from_secs(20);

/// What the worker is asked to do.
pub(crate) enum Order {
    Follow(Path),
    /// Before a job: homes, if there are switches and the motors have been slack.
    Prepare,
    /// After a fault: homes where there are switches, and elsewhere takes the position as rest.
    Rezero,
    /// After a fault: takes the position as rest, and leaves homing for later.
    TakeAsRest,
    /// After a job: notes on disk that the joints are at rest.
    Rested,
}

pub(crate) enum Event {
    StepDone(Instant),
    Ended(Result<Flow, Failure>),
}

struct Request {
    order: Order,
    events: SyncSender<Event>,
    pause: Arc<AtomicBool>,
}

/// An order under way.
pub(crate) struct Motion {
    events: Receiver<Event>,
    pause: Arc<AtomicBool>,
    device: Arc<Device>,
    alive: (u64, Instant),
}

impl Motion {
    /// The next event, if there is one within `timeout`.
    pub fn event(&mut self, timeout: Duration) -> Option<Event> {
        if self.device.beats() != self.alive.0 {
            self.alive = (self.device.beats(), Instant::now());
        }
        let gone = || Failure::new("board", "the motors' worker does not answer; restart cubebot");
        match self.events.recv_timeout(timeout) {
            Ok(event) => Some(event),
            Err(RecvTimeoutError::Timeout) if self.alive.1.elapsed() < STUCK && self.device.problem().is_none() => None,
            Err(_) => {
                self.events.try_recv().ok().or(Some(Event::Ended(Err(self.device.problem().unwrap_or_else(gone)))))
            }
        }
    }

    /// Ends the path early, after a whole step.
    pub fn pause(&self) {
        self.pause.store(true, Ordering::Relaxed);
    }

    pub fn wait(mut self) -> Result<Flow, Failure> {
        loop {
            if let Some(Event::Ended(ended)) = self.event(IDLE_CHECK_EVERY) {
                return ended;
            }
        }
    }
}

/// What is known about the joints.
#[derive(Clone, Debug)]
pub(crate) struct Joints {
    pub at: Vec<f64>,
    /// Why the position is not known, if so.
    pub lost: Option<Failure>,
    pub warning: Option<String>,
}

pub(crate) struct Motors {
    pub device: Arc<Device>,
    joints: Arc<Mutex<Joints>>,
    requests: SyncSender<Request>,
    worker: Worker,
}

impl Motors {
    /// The motors go slack, where they may, after `release_after` without an order.
    pub fn start(ports: Ports, marker: Marker, latch: Latch, release_after: Option<Duration>) -> Motors {
        let device = Device::new("motors");
        let lost = marker.is_away().then(|| Failure::new("interrupted", "cubebot ended while the joints were moving"));
        let at = vec![0.0; ports.wiring.motors.len()];
        let joints = Arc::new(Mutex::new(Joints { at, lost, warning: marker.warning.clone() }));
        let (requests, inbox) = mpsc::sync_channel(1);
        let mut server = Server { ports, marker, latch, release_after, inbox, joints: joints.clone(), unhomed: true };
        let worker = Worker::spawn(&device, move |device| server.serve(device));
        Motors { device, joints, requests, worker }
    }

    /// Opens the drivers only to leave every motor slack.
    pub fn make_safe(ports: &Ports) -> Result<(), Failure> {
        Ok(Machine::open(ports)?.release(true)?)
    }

    pub fn joints(&self) -> Joints {
        lock(&self.joints).clone()
    }

    pub fn order(&self, order: Order) -> Motion {
        let steps = if let Order::Follow(path) = &order { path.legs.len() } else { 0 };
        let ((sender, events), pause) = (mpsc::sync_channel(steps + 1), Arc::<AtomicBool>::default());
        // If this fails the sender is dropped, and the motion ends with the device's problem.
        let _ = self.requests.try_send(Request { order, events: sender, pause: pause.clone() });
        Motion { events, pause, device: self.device.clone(), alive: (self.device.beats(), Instant::now()) }
    }

    pub fn quit(&self) {
        self.worker.quit();
    }
}

/// The worker's side.
struct Server {
    ports: Ports,
    marker: Marker,
    latch: Latch,
    release_after: Option<Duration>,
    inbox: Receiver<Request>,
    joints: Arc<Mutex<Joints>>,
    /// The motors have been slack since they were last homed.
    unhomed: bool,
}

impl Server {
    fn serve(&mut self, device: &Device) -> Result<(), Failure> {
        let mut machine = Machine::open(&self.ports)?;
        // An order from before a failure must never be carried out after it.
        while self.inbox.try_recv().is_ok() {}
        self.unhomed = true;
        lock(&self.joints).at.fill(0.0);
        if lock(&self.joints).lost.is_some() {
            // A person will have to move the joints by hand.
            machine.release(true)?;
        }
        device.set_ready();
        let mut idle_since = Some(Instant::now());
        while device.beat() {
            let Ok(request) = self.inbox.recv_timeout(IDLE_CHECK_EVERY) else {
                let due = |since: &mut Instant| self.release_after.is_some_and(|after| since.elapsed() >= after);
                let release = !self.marker.is_away() && idle_since.take_if(due).is_some();
                self.unhomed |= release;
                self.guarded(device, |_| if release { machine.release(false) } else { machine.check() })?;
                continue;
            };
            if let Some(lost) = self.refusal(&request.order) {
                let _ = request.events.try_send(Event::Ended(lost));
                continue;
            }
            let ended = self.guarded(device, |server| server.carry_out(&request, &mut machine, device));
            {
                let mut joints = lock(&self.joints);
                (joints.at, joints.warning) = (machine.at.clone(), self.marker.warning.clone());
            }
            idle_since = Some(Instant::now());
            let _ = request.events.try_send(Event::Ended(ended.clone()));
            ended?;
        }
        Ok(machine.release(true)?)
    }

    /// How an order ends that needs the position while it is lost. A board may fail and come back
    /// while a run looks or searches, and that run has failed: nobody stopped it.
    fn refusal(&self, order: &Order) -> Option<Result<Flow, Failure>> {
        let lost = lock(&self.joints).lost.clone().filter(|_| !matches!(order, Order::Rezero | Order::TakeAsRest))?;
        Some(if self.latch.is_tripped() { Ok(Flow::Stopped) } else { Err(lost) })
    }

    /// Does `work`. If that fails or panics, everyone knows what it means before anyone hears of it.
    fn guarded<T>(
        &mut self,
        device: &Device,
        work: impl FnOnce(&mut Server) -> Result<T, MotorError>,
    ) -> Result<T, Failure> {
        let (alarm, failure) = match catch_unwind(AssertUnwindSafe(|| work(self))) {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(error)) => (matches!(error, MotorError::Alarm(_)), Failure::from(error)),
            Err(panic) => (false, Failure::new("bug", format!("the motors met {}", panic_text(&*panic)))),
        };
        // Joints that were at rest are still there when the board comes back.
        if self.marker.is_away() || alarm {
            self.marker.set_away(true);
            lock(&self.joints).lost.get_or_insert(failure.clone());
        }
        device.set_problem(failure.clone());
        Err(failure)
    }

    fn carry_out(&mut self, request: &Request, machine: &mut Machine, device: &Device) -> Result<Flow, MotorError> {
        let latch = self.latch.clone();
        let watch = Watch { device, latch: &latch };
        self.marker.set_away(!matches!(request.order, Order::Rested));
        match &request.order {
            Order::Follow(_) if watch.must_stop() => Ok(Flow::Stopped),
            Order::Follow(path) => {
                let step_done = || drop(request.events.try_send(Event::StepDone(Instant::now())));
                machine.follow(path, &watch, || request.pause.load(Ordering::Relaxed), step_done)
            }
            Order::Prepare if self.unhomed => self.home(machine, &watch),
            Order::Prepare | Order::Rested => Ok(Flow::Done),
            Order::Rezero | Order::TakeAsRest => {
                (0..machine.at.len()).try_for_each(|joint| machine.assume(joint, 0.0))?;
                lock(&self.joints).lost = None;
                if matches!(request.order, Order::Rezero) { self.home(machine, &watch) } else { Ok(Flow::Done) }
            }
        }
    }

    fn home(&mut self, machine: &mut Machine, watch: &Watch) -> Result<Flow, MotorError> {
        let flow = machine.home(watch)?;
        self.unhomed = flow == Flow::Stopped;
        if self.unhomed {
            lock(&self.joints).lost = Some(Failure::new("homing", "homing was stopped before it ended"));
        }
        Ok(flow)
    }
}
