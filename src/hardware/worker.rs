//! A device's worker thread, which is started again, with back-off, whenever it fails or panics.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::error::{Code, Failure, printable};
use crate::sync::lock;

const FIRST_BACK_OFF: Duration = Duration::from_millis(100);
/// Short enough that a replugged device seems to come back at once.
const LONGEST_BACK_OFF: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum DeviceKind {
    Motors,
    Camera,
    Panel,
}

/// What everyone may know about a device.
#[derive(Debug)]
pub(crate) struct Device {
    pub kind: DeviceKind,
    /// Its key in the status.
    pub name: String,
    problem: Mutex<Option<Failure>>,
    beats: AtomicU64,
    quitting: AtomicBool,
}

fn opening(kind: DeviceKind) -> Failure {
    Failure::new(Code::Opening, format!("opening the {kind}"))
}

impl Device {
    pub fn new(kind: DeviceKind) -> Arc<Device> {
        Device::named(kind, kind.to_string())
    }

    pub fn named(kind: DeviceKind, name: String) -> Arc<Device> {
        let problem = Mutex::new(Some(opening(kind)));
        Arc::new(Device { kind, name, problem, beats: AtomicU64::new(0), quitting: AtomicBool::new(false) })
    }

    /// Why it cannot be used now, if so.
    pub fn problem(&self) -> Option<Failure> {
        lock(&self.problem).clone()
    }

    /// Why not all of `devices` can be used. One that has failed says more than one that is opening.
    pub fn first_problem(devices: &[&Arc<Device>]) -> Option<Failure> {
        devices.iter().filter_map(|device| device.problem()).min_by_key(|problem| problem.code == Code::Opening)
    }

    /// For a command that does not stay to see a device come back: any failure ends the wait.
    pub fn wait_until_ready(devices: &[&Arc<Device>], go_on: impl Fn() -> Result<(), Failure>) -> Result<(), Failure> {
        loop {
            go_on()?;
            match Device::first_problem(devices) {
                None => return Ok(()),
                Some(problem) if problem.code == Code::Opening => thread::sleep(Duration::from_millis(5)),
                Some(problem) => return Err(problem),
            }
        }
    }

    pub fn set_ready(&self) {
        if lock(&self.problem).take().is_some() {
            tracing::info!(device = %self.name, "ready");
        }
    }

    /// It is taking other settings, and what was wrong with it before no longer counts.
    pub fn set_opening(&self) {
        *lock(&self.problem) = Some(opening(self.kind));
    }

    pub fn set_problem(&self, failure: Failure) {
        // A device that stays away is logged once, not at each attempt.
        if lock(&self.problem).replace(failure.clone()).as_ref() != Some(&failure) {
            tracing::warn!(device = %self.name, error = %failure.code, "{}", printable(&failure.message));
        }
    }

    /// Shows that the worker is alive, and tells it whether to go on.
    pub fn beat(&self) -> bool {
        self.beats.fetch_add(1, Ordering::Relaxed);
        !self.quitting.load(Ordering::Relaxed)
    }

    /// A count that rises as long as the worker is not stuck.
    pub fn beats(&self) -> u64 {
        self.beats.load(Ordering::Relaxed)
    }
}

/// Ends its thread when dropped.
pub(crate) struct Worker {
    device: Arc<Device>,
    thread: Mutex<Option<JoinHandle<()>>>,
}

impl Worker {
    /// Calls `work` until told to quit. `work` opens the device and serves it while `beat` says so.
    pub fn spawn(
        device: &Arc<Device>,
        mut work: impl FnMut(&Device) -> Result<(), Failure> + Send + 'static,
    ) -> Worker {
        let own = device.clone();
        let supervise = move || {
            let mut back_off = FIRST_BACK_OFF;
            while own.beat() {
                let started = Instant::now();
                let failure = match catch_unwind(AssertUnwindSafe(|| work(&own))) {
                    Ok(Ok(())) => continue,
                    Ok(Err(failure)) => failure,
                    Err(panic) => Failure::of_panic(&format!("the {}", own.kind), &*panic),
                };
                if own.problem().is_none() || started.elapsed() > 5 * LONGEST_BACK_OFF {
                    back_off = FIRST_BACK_OFF;
                }
                own.set_problem(failure);
                thread::park_timeout(back_off);
                back_off = LONGEST_BACK_OFF.min(2 * back_off);
            }
        };
        let thread = thread::Builder::new().name(device.kind.to_string()).spawn(supervise);
        Worker { device: device.clone(), thread: Mutex::new(Some(thread.expect("a thread can be started"))) }
    }

    /// Ends the wait between two attempts to open the device.
    pub fn wake(&self) {
        lock(&self.thread).iter().for_each(|thread| thread.thread().unpark());
    }

    /// Tells the worker to quit, and waits until it has left its device safe.
    pub fn quit(&self) {
        self.device.quitting.store(true, Ordering::Relaxed);
        if let Some(thread) = lock(&self.thread).take() {
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.quit();
    }
}
