//! The daemon's main loop: it publishes the status, watches the workers, feeds systemd's watchdog
//! while all is well, and ends everything safely on a signal.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use sd_notify::NotifyState;
use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use super::{Controller, Status, power_warnings};
use crate::cube::Cube;
use crate::failure::{Failure, printable};
use crate::hardware::Latch;
use crate::solve::Limits;
use crate::web;

const PUBLISH_EVERY: Duration = Duration::from_millis(50);
const INSPECT_EVERY: Duration = Duration::from_secs(1);
/// Opening a board is the longest that a worker goes without a sign of life.
const STUCK: Duration = Duration::from_secs(25);
/// Far beyond the longest sequence at the slowest sensible speed.
const LONGEST_TASK: Duration = Duration::from_secs(2 * 3600);
/// A dip in the supply is brief, so its warning stays for somebody to see.
const POWER_WARNING: Duration = Duration::from_secs(600);

fn runtime() -> Result<Runtime, Failure> {
    Builder::new_current_thread().enable_all().max_blocking_threads(4).build().map_err(cannot_start)
}

fn cannot_start(error: std::io::Error) -> Failure {
    Failure::new("failed", format!("cannot start the supervisor: {error}"))
}

/// Catches the signals that end a program from now on, and gives a future that ends with the first.
/// A panic on any thread trips the latch as well.
fn catch_endings(runtime: &Runtime, latch: &Latch) -> Result<impl Future<Output = ()> + use<>, Failure> {
    let (report, on_panic) = (std::panic::take_hook(), latch.clone());
    std::panic::set_hook(Box::new(move |panic| {
        on_panic.trip("a bug");
        report(panic);
    }));
    let _context = runtime.enter();
    let [term, interrupt, hang_up] =
        [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()].map(signal);
    let (mut term, mut interrupt, mut hang_up) =
        (term.map_err(cannot_start)?, interrupt.map_err(cannot_start)?, hang_up.map_err(cannot_start)?);
    let latch = latch.clone();
    Ok(async move {
        tokio::select! { _ = term.recv() => {}, _ = interrupt.recv() => {}, _ = hang_up.recv() => {} }
        latch.trip("a signal");
    })
}

/// For commands that drive the robot without a daemon: a signal trips the latch, so that they end
/// with the motors safe.
pub(crate) fn stop_on_signals(latch: &Latch) -> Result<(), Failure> {
    let runtime = runtime()?;
    let ended = catch_endings(&runtime, latch)?;
    thread::spawn(move || runtime.block_on(ended));
    Ok(())
}

/// Serves until a signal comes. `on_ready` is called once the API listens.
pub(crate) fn serve(
    controller: &Arc<Controller>,
    listener: std::net::TcpListener,
    on_ready: impl FnOnce(),
) -> Result<(), Failure> {
    let runtime = runtime()?;
    let ended = catch_endings(&runtime, &controller.rig.latch)?;
    let (publisher, statuses) = watch::channel(controller.status());
    let cancel = Arc::<AtomicBool>::default();
    build_tables(controller, &cancel);
    runtime.spawn(web::serve(listener, controller.clone(), statuses));
    // systemd waits for this. A device that is missing is the status's business, not a failed start.
    let _ = sd_notify::notify(&[NotifyState::Ready]);
    on_ready();
    runtime.block_on(async {
        tokio::select! { () = ended => {}, () = publish(controller, publisher) => {}, () = inspect(controller) => {} }
    });
    let _ = sd_notify::notify(&[NotifyState::Stopping]);
    cancel.store(true, Ordering::Relaxed);
    controller.shut_down();
    runtime.shutdown_background();
    Ok(())
}

/// Runs are solved with small tables until the large ones are there.
fn build_tables(controller: &Controller, cancel: &Arc<AtomicBool>) {
    let (engine, threads, cancel) =
        (controller.rig.engine.clone(), controller.rig.config.solver.threads(), cancel.clone());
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

async fn publish(controller: &Controller, publisher: watch::Sender<Status>) {
    let mut announced = None;
    loop {
        let status = controller.status();
        let reason =
            status.reason.as_ref().map(|reason| format!(": {}", printable(&reason.message))).unwrap_or_default();
        let line = format!("{}{reason}", status.state);
        if announced.as_ref() != Some(&line) {
            tracing::info!(state = %status.state, "{line}");
            let _ = sd_notify::notify(&[NotifyState::Status(&line)]);
            announced = Some(line);
        }
        if *publisher.borrow() != status {
            publisher.send_replace(status);
        }
        tokio::time::sleep(PUBLISH_EVERY).await;
    }
}

async fn inspect(controller: &Arc<Controller>) {
    let mut alive: Vec<(u64, Instant)> = controller.devices().map(|device| (device.beats(), Instant::now())).collect();
    let mut power_seen: Option<Instant> = None;
    loop {
        let mut stuck = controller.task_age().filter(|&age| age > LONGEST_TASK).map(|_| "run");
        for (device, (beats, seen)) in controller.devices().zip(&mut alive) {
            if std::mem::replace(beats, device.beats()) != *beats {
                *seen = Instant::now();
            }
            stuck = stuck.or((seen.elapsed() > STUCK).then_some(device.name));
        }
        controller.warn("stuck", stuck.map(|name| format!("the {name} worker is stuck; cubebot needs a restart")));
        match stuck {
            Some(_) => controller.stop("a stuck worker"),
            None => drop(sd_notify::notify(&[NotifyState::Watchdog])),
        }
        // A slow disk must not hold up this thread, which also serves the stop.
        let own = controller.clone();
        let troubles = tokio::task::spawn_blocking(move || {
            let calibration = own.rig.refresh_calibration();
            if own.task_age().is_none() {
                own.rig.camera.set_controls(calibration.controls());
            }
            power_warnings(Path::new("/sys"))
        });
        match troubles.await.unwrap_or_default().join("; ") {
            troubles if !troubles.is_empty() => {
                power_seen = Some(Instant::now());
                controller.warn("power", Some(troubles));
            }
            _ if power_seen.take_if(|seen| seen.elapsed() > POWER_WARNING).is_some() => controller.warn("power", None),
            _ => {}
        }
        tokio::time::sleep(INSPECT_EVERY).await;
    }
}
