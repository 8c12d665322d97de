//! The daemon's main loop: it publishes the status, watches the workers, feeds systemd's watchdog
//! while all is well, and ends everything safely on a signal.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sd_notify::NotifyState;
use tokio::sync::watch;

use super::signals::{catch_endings, runtime};
use super::stop_socket;
use crate::daemon::api::status::Status;
use crate::daemon::controller::Controller;
use crate::daemon::desk::Desk;
use crate::daemon::warnings::Topic;
use crate::error::{Failure, printable};
use crate::hardware::Cause;

const PUBLISH_EVERY: Duration = Duration::from_millis(50);
const INSPECT_EVERY: Duration = Duration::from_secs(1);
/// Opening a board is the longest that a worker goes without a sign of life.
const STUCK: Duration = Duration::from_secs(25);
/// Far beyond the longest sequence at the slowest sensible speed.
const LONGEST_TASK: Duration = Duration::from_secs(2 * 3600);

/// Serves until a signal comes. `service` makes the API from the statuses as they change, and
/// `on_ready` is called once that runs. `cubebot stop` finds it by the path of its `config`.
pub(crate) fn serve<F: Future<Output = ()> + Send + 'static>(
    desk: &Arc<Desk>,
    config: &Path,
    service: impl FnOnce(watch::Receiver<Status>) -> F,
    on_ready: impl FnOnce(),
) -> Result<(), Failure> {
    let runtime = runtime()?;
    let stopped = desk.clone();
    let asked = desk.clone();
    let stop = move |cause| stopped.stop(cause);
    let ended = catch_endings(&runtime, stop.clone())?;
    let (publisher, statuses) = watch::channel(desk.status());
    stop_socket::listen(config, desk.is_simulated, stop, move || Some(asked.status()));
    runtime.spawn(service(statuses));
    // systemd waits for this. A device that is missing is the status's business, not a failed start.
    let _ = sd_notify::notify(&[NotifyState::Ready]);
    on_ready();
    runtime.block_on(async {
        tokio::select! { () = ended => {}, () = publish(desk, publisher) => {}, () = watch_desk(desk) => {} }
    });
    let _ = sd_notify::notify(&[NotifyState::Stopping]);
    desk.shut_down();
    runtime.shutdown_background();
    Ok(())
}

async fn watch_desk(desk: &Desk) {
    let feed = || drop(sd_notify::notify(&[NotifyState::Watchdog]));
    loop {
        match desk.controller() {
            Ok(controller) => watch_workers(&controller, INSPECT_EVERY, feed).await,
            Err(_) => feed(),
        }
        tokio::time::sleep(INSPECT_EVERY).await;
    }
}

async fn publish(desk: &Desk, publisher: watch::Sender<Status>) {
    let mut announced = None;
    loop {
        let status = desk.status();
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

/// Calls `feed` so often while every worker shows life. It runs on the thread that serves the API's
/// stop, to vouch for that too, and waits for nothing that a request or a disk can hold up.
pub(crate) async fn watch_workers(controller: &Controller, every: Duration, feed: impl Fn()) {
    let mut alive: Vec<_> = controller.devices().into_iter().map(|device| (device, 0, Instant::now())).collect();
    while controller.stopper().check_not_ending().is_ok() {
        let mut stuck = controller.task_age().filter(|&age| age > LONGEST_TASK).map(|_| "run".to_owned());
        for (device, beats, seen) in &mut alive {
            if std::mem::replace(beats, device.beats()) != *beats {
                *seen = Instant::now();
            }
            stuck = stuck.or((seen.elapsed() > STUCK).then(|| device.kind.to_string()));
        }
        match stuck {
            Some(_) => controller.stopper().stop(Cause::StuckWorker),
            None => feed(),
        }
        let warning = stuck.map(|name| format!("the {name} worker is stuck; cubebot needs a restart"));
        controller.warnings.set(Topic::StuckWorker, warning);
        tokio::time::sleep(every).await;
    }
}
