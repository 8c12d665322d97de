//! The daemon's rounds: all that has to look at files again and again, so that no request has to.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::access::Access;
use crate::cube::Cube;
use crate::daemon::api::notice::Topic;
use crate::daemon::controller::Controller;
use crate::daemon::platform::power::power_warnings;
use crate::error::printable;
use crate::run::Rig;
use crate::solve::{Engine, Limits};
use crate::sync::lock;

const ROUND_EVERY: Duration = Duration::from_millis(250);
/// A dip in the supply is brief, so its warning stays for somebody to see.
const POWER_WARNING: Duration = Duration::from_secs(600);

/// Builds one engine's large tables in the background, until it is dropped. Meanwhile runs are solved with small ones.
struct TableBuild {
    engine: Arc<Engine>,
    cancel: Arc<AtomicBool>,
}

impl TableBuild {
    fn start(rig: &Rig) -> TableBuild {
        let build = TableBuild { engine: rig.engine.clone(), cancel: Arc::default() };
        let engine = build.engine.clone();
        let cancel = build.cancel.clone();
        let threads = rig.description.solver.threads();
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
        build
    }
}

impl Drop for TableBuild {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

/// Makes its rounds until the program ends.
pub(crate) fn attend(controller: &Controller, access: &Access) {
    if let Err(failure) = controller.store.begin_revisions() {
        tracing::warn!("the config has no revisions to go back to, as {}", printable(&failure.message));
    }
    let mut tables: Option<TableBuild> = None;
    let mut power_seen: Option<Instant> = None;
    let mut files_before = None;
    while !controller.is_ending() {
        let edit_by_hand = controller.store.look_at_file();
        controller.warnings.set(Topic::EditByHand, edit_by_hand);
        controller.warnings.set(Topic::Access, access.follow_config());
        controller.apply_settings();
        controller.warnings.set(Topic::Space, controller.archive.lack_of_space());
        if let Ok(rig) = controller.rig() {
            if tables.as_ref().is_none_or(|build| !Arc::ptr_eq(&build.engine, &rig.engine)) {
                tables = Some(TableBuild::start(&rig));
            }
            rig.calibration.refresh();
            if lock(&controller.shared).task_since.is_none() {
                rig.expose(None);
            }
        }
        let calibration = controller.calibration().ok().map(|file| file.source);
        let files = (controller.store.on_file().ok().flatten(), calibration, access.tokens().ok());
        if files_before.as_ref() != Some(&files) {
            controller.announce_a_change();
            files_before = Some(files);
        }
        let troubles = power_warnings(Path::new("/sys")).join("; ");
        if !troubles.is_empty() {
            power_seen = Some(Instant::now());
            controller.warnings.set(Topic::Power, Some(troubles));
        } else if power_seen.take_if(|seen| seen.elapsed() > POWER_WARNING).is_some() {
            controller.warnings.set(Topic::Power, None);
        }
        thread::park_timeout(ROUND_EVERY);
    }
}
