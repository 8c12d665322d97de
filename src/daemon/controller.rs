//! Takes commands when the state allows them, and carries each out on a thread of its own.

use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use toml_edit::DocumentMut;

use super::api::jog::Jog;
use super::api::report::RunReport;
use super::api::state::State;
use super::api::status::{LoopStatus, OpenStep, Status};
use super::background::stop_socket;
use super::platform::computer::Platform;
use super::warnings::{Topic, Warnings};
use crate::cube::spell;
use crate::error::{Code, Failure};
use crate::hardware::camera::Frame;
use crate::hardware::motors::Preparation;
use crate::hardware::panel::Panel;
use crate::hardware::{Cause, Device, DeviceKind, Latch, Permit, Stopper};
use crate::records::Archive;
use crate::robot::{Goal, Mechanism};
use crate::run::{CalibrationFile, Description, KnownCube, PauseRequest, Progress, Rig};
use crate::solve::Engine;
use crate::sync::lock;

#[derive(Clone, Copy)]
pub(crate) enum Command {
    Run,
    /// It needs no camera, and may follow another jog.
    Jog,
    Reset,
}

/// The task under way, and the one before.
#[derive(Default)]
pub(crate) struct Tasks {
    thread: Option<JoinHandle<()>>,
    pub since: Option<Instant>,
    /// A run has this; a jog or a reset has not.
    pub progress: Option<Arc<Mutex<Progress>>>,
    /// A loop goes on for as long as it has this.
    pub looping: Option<LoopStatus>,
    pub last_run: Option<RunReport>,
    /// The cube that it has left. Whatever moves next takes this away.
    pub known: Option<KnownCube>,
}

/// A run that has ended, and the cube that it has left.
pub(crate) struct Ended(pub RunReport, pub Option<KnownCube>);

impl Tasks {
    pub fn publish(&mut self, Ended(report, known): Ended) {
        self.progress = None;
        self.last_run = Some(report);
        self.known = known;
    }
}

pub(crate) struct Controller {
    pub(crate) rig: Rig,
    pub(crate) panel: Option<Panel>,
    pub(crate) warnings: Warnings,
    latch: Latch,
    pub(crate) archive: Archive,
    pub(crate) tasks: Mutex<Tasks>,
    /// Last, so that a simulated robot outlasts the workers that talk to it.
    pub(crate) platform: Arc<Platform>,
}

impl Controller {
    pub fn open(
        description: Description,
        platform: Arc<Platform>,
        engine: Arc<Engine>,
    ) -> Result<Arc<Controller>, Failure> {
        let latch = Latch::default();
        let archive = Archive::new(&platform.state_folder);
        let rig = platform.open(description, engine, latch.stopper())?;
        let panel = Panel::start(rig.description.panel, platform.header.clone(), latch.stopper());
        archive.recover();
        Ok(Arc::new(Controller {
            rig,
            panel,
            warnings: Warnings::default(),
            latch,
            archive,
            tasks: Mutex::default(),
            platform,
        }))
    }

    /// Lets `cubebot stop` reach this robot, whatever becomes of its config file.
    pub fn listen_for_stops(self: &Arc<Self>) {
        let controller = Arc::downgrade(self);
        let config = self.rig.description.source.path();
        let status = move || controller.upgrade().map(|controller| controller.status());
        let stopper = self.stopper();
        stop_socket::listen(config, self.platform.is_simulated(), move |cause| stopper.stop(cause), status);
    }

    pub(crate) fn devices(&self) -> Vec<&Arc<Device>> {
        self.rig.devices().chain(self.panel.iter().map(|panel| &panel.device)).collect()
    }

    /// For a command that does not stay to see a device come back: any failure ends the wait.
    pub fn wait_until_ready(&self, wanted: &[DeviceKind]) -> Result<(), Failure> {
        let devices: Vec<_> = self.devices().into_iter().filter(|device| wanted.contains(&device.kind)).collect();
        Device::wait_until_ready(&devices, || self.stopper().check_not_ending())
    }

    pub fn mechanism(&self) -> &Mechanism {
        self.rig.description.mechanism()
    }

    pub fn description(&self) -> &Description {
        &self.rig.description
    }

    /// Where a run's record is kept.
    pub fn folder_of(&self, id: u64) -> std::path::PathBuf {
        self.archive.folder_of(id)
    }

    pub fn calibration(&self) -> CalibrationFile {
        self.rig.calibration.in_force()
    }

    pub fn edit_calibration(&self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), Failure> {
        Ok(self.rig.calibration.edit(change)?)
    }

    /// The latest frame of the camera with this number, for people to look at.
    pub fn picture(&self, number: usize) -> Result<Frame, Failure> {
        let camera =
            self.rig.cameras.get(number).ok_or_else(|| Failure::new(Code::NotFound, "the robot has no such camera"))?;
        let problem = camera.device.problem().map(|problem| problem.message);
        camera
            .on_show()
            .ok_or_else(|| Failure::new(Code::Camera, problem.as_deref().unwrap_or("the camera is starting")))
    }

    fn state(&self) -> (State, Option<Failure>) {
        State::of(&self.latch, &self.rig, Device::first_problem(&self.devices()))
    }

    pub fn status(&self) -> Status {
        let tasks = lock(&self.tasks);
        let (state, reason) = self.state();
        let calibration = self.calibration();
        let others = [self.rig.motors.warning(), calibration.warning()].into_iter().flatten();
        let of_cameras = self.rig.cameras.iter().flat_map(|camera| camera.warnings());
        let of_cameras = of_cameras.chain(self.rig.description.misfits(&calibration));
        let mechanism = self.mechanism();
        let at = self.rig.motors.position().last_known().to_vec();
        let names = || mechanism.joints().iter().map(|joint| joint.name.clone()).enumerate();
        let pulse = |(joint, name)| Some((name, self.rig.description.servo(joint)?.pulse_us(at[joint]).round()));
        let stance = mechanism.stance_at(&at).filter(|_| state != State::Busy);
        let steps = stance.into_iter().flat_map(|stance| mechanism.steps_from(stance)).map(|step| OpenStep {
            name: step.name.clone(),
            turn: spell(&step.effect),
            joints: names().filter(|&(joint, _)| step.moves(joint)).map(|(_, name)| name).collect(),
        });
        Status {
            state,
            reason,
            warnings: self.warnings.all().into_iter().chain(others).chain(of_cameras).collect(),
            devices: self.devices().iter().map(|device| (device.name.clone(), device.problem())).collect(),
            large_tables: self.rig.engine.has_large_tables(),
            simulated: self.platform.is_simulated(),
            generation: 0,
            joints: names().map(|(joint, name)| (name, at[joint])).collect(),
            pulses_us: names().filter_map(pulse).collect(),
            steps: steps.collect(),
            in_view: stance.is_some_and(|stance| !mechanism.views(stance).is_empty()),
            lying: tasks.known.as_ref().map(|known| known.lying.to_string()),
            colours: tasks.known.as_ref().and_then(KnownCube::colours),
            paused: tasks.progress.as_ref().is_some_and(|progress| lock(progress).pause.is_on()),
            looping: tasks.looping.clone(),
            run: tasks.progress.as_ref().map(|progress| lock(progress).to_record().into()),
            last_run: tasks.last_run.clone(),
        }
    }

    /// Leave to carry out a command that was `asked` for at that time.
    pub(crate) fn admit(&self, command: Command, asked: Instant) -> Result<(MutexGuard<'_, Tasks>, Permit), Failure> {
        let tasks = lock(&self.tasks);
        let (state, reason) = self.state();
        let allowed = match command {
            Command::Run => state == State::Idle,
            Command::Jog => state != State::Fault && self.latch.held().is_none(),
            Command::Reset => true,
        };
        let button_is_down = self.panel.as_ref().is_some_and(Panel::is_down);
        let why = match reason.filter(|_| !allowed).or(self.rig.motors.device.problem()) {
            Some(obstacle) => obstacle.message,
            None if button_is_down => {
                "the button is down, and would stop it; let go of it, or check its wires".to_owned()
            }
            None => {
                match if matches!(command, Command::Reset) { self.latch.reset(asked) } else { self.latch.start(asked) }
                {
                    Ok(permit) => return Ok((tasks, permit)),
                    Err(withheld) => withheld.to_string(),
                }
            }
        };
        Err(Failure::new(Code::State, format!("not while the state is {state}: {why}"))
            .with("state", state.to_string()))
    }

    /// The robot is busy until `work` has ended, in whatever way, and its record is published with that.
    pub(crate) fn spawn(
        self: &Arc<Self>,
        mut tasks: MutexGuard<'_, Tasks>,
        permit: Permit,
        work: impl FnOnce(&Controller, &mut Permit) -> Option<Ended> + Send + 'static,
    ) {
        let mut task = Task { controller: self.clone(), permit: Some(permit), ended: None };
        tasks.since = Some(Instant::now());
        tasks.thread = Some(thread::spawn(move || {
            let task = &mut task;
            task.ended = task.permit.as_mut().and_then(|permit| work(&task.controller, permit));
        }));
    }

    /// Pauses the run under way, or lets it go on.
    pub fn request_pause(&self, wish: PauseRequest) -> Result<(), Failure> {
        let no_run = || Failure::new(Code::State, "no run is under way; start one, with `paused` for single steps");
        lock(lock(&self.tasks).progress.as_ref().ok_or_else(no_run)?).pause.take(wish);
        Ok(())
    }

    /// Moves one joint or makes one step.
    pub fn jog(self: &Arc<Self>, jog: &Jog, asked: Instant) -> Result<(), Failure> {
        let robot = &self.rig.description;
        let goal = jog.goal(robot, self.rig.motors.position().last_known())?;
        let pace = jog.pace(robot)?;
        let (tasks, permit) = self.admit(Command::Jog, asked)?;
        self.rig.motors.preview(&goal)?;
        self.go(tasks, permit, Preparation::Usual, goal, pace);
        Ok(())
    }

    /// After a stop, brings the joints to rest. After a fault, homes them or takes them to be there.
    pub fn reset(self: &Arc<Self>, asked: Instant) -> Result<(), Failure> {
        let (tasks, permit) = self.admit(Command::Reset, asked)?;
        self.go(tasks, permit, Preparation::Reset, Goal::Rest, self.rig.description.careful_pace());
        Ok(())
    }

    fn go(
        self: &Arc<Self>,
        mut tasks: MutexGuard<'_, Tasks>,
        permit: Permit,
        readying: Preparation,
        goal: Goal,
        pace: f64,
    ) {
        tasks.known = None;
        self.spawn(tasks, permit, move |Controller { rig, warnings, .. }, permit| {
            let went = rig.motors.lease(permit, readying).and_then(|mut lease| lease.go(goal, pace));
            // A stop or a fault shows in the state.
            warnings.set(
                Topic::Jog,
                went.err().filter(|failure| failure.code == Code::Unsafe).map(|failure| failure.message),
            );
            None
        });
    }

    pub fn stopper(&self) -> Stopper {
        self.latch.stopper()
    }

    /// Waits for the task under way, if any.
    pub(crate) fn finish_task(&self) {
        let thread = lock(&self.tasks).thread.take();
        thread.map(JoinHandle::join);
    }

    /// For how long the task under way has run.
    pub(crate) fn task_age(&self) -> Option<Duration> {
        lock(&self.tasks).since.map(|since| since.elapsed())
    }

    /// Lets nothing more start, unless the joints are on the move or away from rest.
    pub(crate) fn retire(&self) -> Result<(), Failure> {
        let _no_start_meanwhile = lock(&self.tasks);
        match self.state().0 {
            State::Busy => Err(Failure::new(Code::State, "not while the robot is busy; wait for it, or stop it")),
            State::Stopped => Err(Failure::new(Code::State, "not while the joints are away from rest; reset first")),
            _ => {
                self.stopper().stop(Cause::Shutdown);
                Ok(())
            }
        }
    }

    /// Stops, and leaves every device safe.
    pub fn shut_down(&self) {
        self.stopper().stop(Cause::Shutdown);
        self.finish_task();
        self.rig.motors.quit();
        self.rig.cameras.iter().for_each(|camera| camera.quit());
        self.panel.iter().for_each(Panel::quit);
    }
}

/// Ends a task in one stroke, so that no status shows half of that.
struct Task {
    controller: Arc<Controller>,
    permit: Option<Permit>,
    ended: Option<Ended>,
}

impl Drop for Task {
    fn drop(&mut self) {
        let mut tasks = lock(&self.controller.tasks);
        self.ended.take().into_iter().for_each(|ended| tasks.publish(ended));
        tasks.since = None;
        tasks.progress = None;
        tasks.looping = None;
        self.permit = None;
    }
}
