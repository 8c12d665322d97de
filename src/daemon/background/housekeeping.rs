//! What goes on beside a daemon's robot for as long as it is in service.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::cube::Cube;
use crate::daemon::background::{buttons, screens};
use crate::daemon::controller::Controller;
use crate::daemon::platform::power::power_warnings;
use crate::daemon::warnings::Topic;
use crate::solve::Limits;

const INSPECT_EVERY: Duration = Duration::from_secs(1);
/// A dip in the supply is brief, so its warning stays for somebody to see.
const POWER_WARNING: Duration = Duration::from_secs(600);

/// They end with their controller.
pub(crate) struct Chores {
    cancel: Arc<AtomicBool>,
    threads: [thread::JoinHandle<()>; 3],
}

impl Chores {
    /// The display shows the page's `address`.
    pub fn start(controller: &Arc<Controller>, address: String) -> Chores {
        let cancel = Arc::default();
        build_tables(controller, &cancel);
        let [first, second, third] = [(); 3].map(|()| controller.clone());
        let threads = [
            thread::spawn(move || buttons::attend(&first)),
            thread::spawn(move || keep_house(&second)),
            thread::spawn(move || screens::attend(&third, &address)),
        ];
        Chores { cancel, threads }
    }

    /// Waits until they have let go of the controller, which must have been shut down.
    pub fn finish(self) {
        self.cancel.store(true, Ordering::Relaxed);
        self.threads.iter().for_each(|chore| chore.thread().unpark());
        self.threads.into_iter().for_each(|chore| drop(chore.join()));
    }
}

/// Runs are solved with small tables until the large ones are there.
fn build_tables(controller: &Controller, cancel: &Arc<AtomicBool>) {
    let engine = controller.rig.engine.clone();
    let threads = controller.rig.description.solver.threads();
    let cancel = cancel.clone();
    thread::spawn(move || {
        if engine.has_large_tables() {
            return;
        }
        // The first search makes the small tables; better now than with somebody watching.
        engine.search(&Cube::SOLVED, 0, &Limits::new().nodes(0));
        tracing::info!("building the large search tables in the background");
        match engine.build_tables(threads, &|_| (), &cancel) {
            Ok(()) => tracing::info!("the large search tables are ready"),
            Err(_) if cancel.load(Ordering::Relaxed) => {}
            Err(error) => tracing::warn!("solving with small tables, as {error}"),
        }
    });
}

/// What reads files: it takes up edits of the calibration, and looks at the Pi's supply.
fn keep_house(controller: &Arc<Controller>) {
    let mut power_seen: Option<Instant> = None;
    while controller.stopper().check_not_ending().is_ok() {
        controller.rig.calibration.refresh();
        if controller.task_age().is_none() {
            controller.rig.expose(None);
        }
        let troubles = power_warnings(Path::new("/sys")).join("; ");
        if !troubles.is_empty() {
            power_seen = Some(Instant::now());
            controller.warnings.set(Topic::Power, Some(troubles));
        } else if power_seen.take_if(|seen| seen.elapsed() > POWER_WARNING).is_some() {
            controller.warnings.set(Topic::Power, None);
        }
        thread::park_timeout(INSPECT_EVERY);
    }
}
