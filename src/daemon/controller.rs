//! The state machine: which commands are taken when, and the thread on which each is carried out.
//!
//! The state is never stored. It follows from the task under way, what is known of the joints, and
//! the devices' health, so it cannot disagree with them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Jog, Site, State, Status};
use crate::config::Config;
use crate::cube::Cube;
use crate::failure::Failure;
use crate::hardware::motors::Order;
use crate::hardware::panel::{self, Gesture, Listener};
use crate::hardware::{Device, Latch, Worker, lock};
use crate::pipeline::{Archive, Job, Record, Rig, Run};
use crate::solve::Engine;

const RESET: &str = "reset (a long press, the page, or `cubebot reset`)";

struct Task {
    /// A run has a record; a jog or a reset has none.
    record: Option<Arc<Mutex<Record>>>,
    started: Instant,
}

#[derive(Default)]
struct Inner {
    task: Option<Task>,
    thread: Option<JoinHandle<()>>,
    /// The latch was tripped during the last task.
    stopped: Option<Failure>,
    last_run: Option<Record>,
    last_id: u64,
    warnings: BTreeMap<&'static str, String>,
    closing: bool,
}

pub(crate) struct Controller {
    pub rig: Rig,
    pub archive: Archive,
    panel: Option<(Arc<Device>, Worker)>,
    inner: Mutex<Inner>,
    /// Last, so that a simulated robot outlasts the workers that talk to it.
    pub site: Arc<Site>,
}

impl Controller {
    pub fn open(config: Config, site: Arc<Site>, engine: Arc<Engine>) -> Result<Arc<Controller>, Failure> {
        let pins = [config.button, config.light];
        let (rig, archive) = (site.open(config, engine, Latch::default())?, Archive::new(&site.state_folder));
        Ok(Arc::new_cyclic(|controller| {
            let panel = pins.iter().any(Option::is_some).then(|| {
                let device = Device::new("panel");
                let worker = panel::spawn(&device, site.header.clone(), pins, Arc::new(controller.clone()));
                (device, worker)
            });
            Controller { rig, archive, panel, inner: Mutex::default(), site }
        }))
    }

    pub fn devices(&self) -> impl Iterator<Item = &Arc<Device>> {
        [&self.rig.motors.device, &self.rig.camera.device]
            .into_iter()
            .chain(self.panel.iter().map(|(device, _)| device))
    }

    fn state(&self, inner: &Inner) -> (State, Option<Failure>) {
        if inner.task.is_some() {
            return (State::Busy, None);
        }
        if let Some(lost) = self.rig.motors.joints().lost {
            let by_hand = match self.rig.config.wiring.motors.iter().all(|motor| motor.switch.is_some()) {
                true => "Take the cube out",
                false => "Put the joints at rest by hand",
            };
            let message = format!("{}. The joints' position is lost. {by_hand}, then {RESET}", lost.message);
            return (State::Fault, Some(Failure { message, ..lost }));
        }
        let jogged = || (!self.rig.is_at_rest()).then(|| Failure::new("jogged", "jogged away from rest"));
        if let Some(stop) = inner.stopped.clone().or_else(jogged) {
            let message = format!("{}; when the joints are free to move back, {RESET}", stop.message);
            return (State::Stopped, Some(Failure { message, ..stop }));
        }
        match Device::first_problem(&self.devices().collect::<Vec<_>>()) {
            Some(problem) => (State::Starting, Some(problem)),
            None => (State::Idle, None),
        }
    }

    pub fn status(&self) -> Status {
        let inner = lock(&self.inner);
        let (state, reason) = self.state(&inner);
        let joints = self.rig.motors.joints();
        let others = [joints.warning, lock(&self.rig.calibration).warning()].into_iter().flatten();
        let run = inner.task.as_ref().and_then(|task| {
            let record = lock(task.record.as_ref()?).clone();
            Some(Record {
                ms: if record.outcome.is_some() { record.ms } else { task.started.elapsed().as_millis() as u64 },
                ..record
            })
        });
        Status {
            state,
            reason,
            warnings: inner.warnings.values().cloned().chain(others).chain(self.rig.camera.warnings()).collect(),
            devices: self.devices().map(|device| (device.name.to_owned(), device.problem())).collect(),
            large_tables: self.rig.engine.has_large_tables(),
            simulated: self.site.world().is_some(),
            joints: self.rig.mechanism().joints().iter().map(|joint| joint.name.clone()).zip(joints.at).collect(),
            run,
            last_run: inner.last_run.clone(),
        }
    }

    /// Sets or clears the warning about one topic.
    pub fn warn(&self, topic: &'static str, warning: Option<String>) {
        let mut inner = lock(&self.inner);
        match warning {
            Some(warning) if inner.warnings.get(topic) != Some(&warning) => {
                tracing::warn!("{warning}");
                inner.warnings.insert(topic, warning);
            }
            Some(_) => {}
            None => drop(inner.warnings.remove(topic)),
        }
    }

    /// Takes the state's lock if `allows` the state and the motors are there.
    fn admit(&self, allows: impl Fn(State, &Inner) -> bool) -> Result<MutexGuard<'_, Inner>, Failure> {
        let inner = lock(&self.inner);
        let (state, reason) = self.state(&inner);
        let why = match self.rig.motors.device.problem() {
            _ if inner.closing => "cubebot is shutting down".to_owned(),
            _ if !allows(state, &inner) => reason.map_or("wait for it, or stop it".to_owned(), |reason| reason.message),
            Some(problem) => problem.message,
            None => return Ok(inner),
        };
        Err(Failure::new("state", format!("not while the state is {state}: {why}")).with("state", state.to_string()))
    }

    fn spawn(
        self: &Arc<Self>,
        mut inner: MutexGuard<'_, Inner>,
        record: Option<Arc<Mutex<Record>>>,
        work: impl FnOnce(&Controller) + Send + 'static,
    ) {
        self.rig.latch.clear();
        (inner.task, inner.stopped) = (Some(Task { record, started: Instant::now() }), None);
        let ending = TaskEnd(self.clone());
        inner.thread = Some(thread::spawn(move || work(&{ ending }.0)));
    }

    /// Starts a run, and gives its id.
    pub fn start(self: &Arc<Self>, job: Job) -> Result<u64, Failure> {
        let stored = self.archive.ids().pop().unwrap_or(0);
        let mut inner = self.admit(|state, _| state == State::Idle)?;
        inner.last_id = inner.last_id.max(stored).saturating_add(1);
        let id = inner.last_id;
        let record =
            Arc::new(Mutex::new(Record { simulated: self.site.world().is_some(), ..Record::begin(id, job.name()) }));
        self.spawn(inner, Some(record.clone()), move |controller| {
            let _span = tracing::info_span!("run", id, job = job.name()).entered();
            let attachments = Run::new(&controller.rig, &record).carry_out(&job);
            controller.rig.note_rest();
            let record = lock(&record).clone();
            let unsaved = controller.archive.save(&record, &attachments, controller.rig.config.records).err();
            let folder = controller.site.state_folder.display();
            controller.warn("records", unsaved.map(|error| format!("runs cannot be stored in {folder}: {error}")));
        });
        Ok(id)
    }

    /// Moves one joint or makes one step. It needs no camera, and may follow another jog.
    pub fn jog(self: &Arc<Self>, jog: &Jog) -> Result<(), Failure> {
        let inner =
            self.admit(|state, inner| !matches!(state, State::Busy | State::Fault) && inner.stopped.is_none())?;
        let path = jog.path(&self.rig)?;
        self.spawn(inner, None, move |controller| {
            let _ = controller.rig.order(Order::Prepare).and_then(|()| controller.rig.order(Order::Follow(path)));
            controller.rig.note_rest();
        });
        Ok(())
    }

    /// Ends whatever moves. It is never refused, and waits for nothing.
    pub fn stop(&self, cause: &str) {
        self.rig.latch.trip(cause);
    }

    /// After a stop, brings the joints to rest. After a fault, homes them or takes them to be there.
    pub fn reset(self: &Arc<Self>) -> Result<(), Failure> {
        let inner = self.admit(|state, _| state != State::Busy)?;
        self.spawn(inner, None, |controller| {
            let rig = &controller.rig;
            let lost = rig.motors.joints().lost.is_some();
            let _ = if lost { rig.order(Order::Rezero) } else { rig.park(rig.careful_pace()) };
            controller.rig.note_rest();
        });
        Ok(())
    }

    /// Waits for the task under way, if any.
    pub fn finish_task(&self) {
        let thread = lock(&self.inner).thread.take();
        thread.map(JoinHandle::join);
    }

    /// For how long the task under way has run.
    pub fn task_age(&self) -> Option<Duration> {
        lock(&self.inner).task.as_ref().map(|task| task.started.elapsed())
    }

    /// Stops, and leaves every device safe.
    pub fn shut_down(&self) {
        lock(&self.inner).closing = true;
        self.stop("the end of the program");
        self.finish_task();
        self.rig.motors.quit();
        self.rig.camera.quit();
        self.panel.iter().for_each(|(_, worker)| worker.quit());
    }
}

/// Leaves `busy` when a task's thread ends, in whatever way.
struct TaskEnd(Arc<Controller>);

impl Drop for TaskEnd {
    fn drop(&mut self) {
        let rig = &self.0.rig;
        let mut inner = lock(&self.0.inner);
        inner.stopped = rig.latch.is_tripped().then(|| rig.latch.failure());
        if let Some(record) = inner.task.take().and_then(|task| task.record) {
            inner.last_run = Some(lock(&record).clone());
        }
    }
}

impl Listener for Weak<Controller> {
    fn gesture(&self, gesture: Gesture) -> bool {
        let Some(controller) = self.upgrade() else { return false };
        let (state, _) = controller.state(&lock(&controller.inner));
        let asked = match (gesture, state) {
            (Gesture::Down, State::Busy) => {
                controller.stop("the button");
                Ok(())
            }
            (Gesture::Press, State::Idle) => controller.start(Job::SOLVE).map(drop),
            (Gesture::LongPress, State::Idle) => {
                controller.start(Job::Scramble(Cube::random(&mut rand::rng()))).map(drop)
            }
            (Gesture::LongPress, State::Stopped | State::Fault) => controller.reset(),
            _ => return false,
        };
        asked.inspect_err(|refusal| tracing::warn!("the button did nothing: {refusal}")).is_ok()
    }

    fn button_stuck(&self, stuck: bool) {
        let warning = stuck.then(|| "the button is stuck or shorted, and is ignored until it comes up".to_owned());
        if let Some(controller) = self.upgrade() {
            controller.warn("button", warning);
        }
    }

    fn light_pattern(&self) -> u16 {
        self.upgrade().map_or(0, |controller| {
            let inner = lock(&controller.inner);
            controller.state(&inner).0.light_pattern(inner.last_run.as_ref().and_then(|run| run.outcome))
        })
    }
}
