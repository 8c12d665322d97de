//! Turns the signals that end a program, and panics, into stops.

use std::thread;

use tokio::runtime::{Builder, Runtime};
use tokio::signal::unix::{SignalKind, signal};

use crate::error::{Code, Failure};
use crate::hardware::Cause;

/// Requests that compute or use the disk get one each, and wait for their turn beyond that.
const MOST_BLOCKING_THREADS: usize = 8;

pub(crate) fn runtime() -> Result<Runtime, Failure> {
    Builder::new_current_thread().enable_all().max_blocking_threads(MOST_BLOCKING_THREADS).build().map_err(cannot_start)
}

fn cannot_start(error: std::io::Error) -> Failure {
    Failure::new(Code::Failed, format!("cannot start the supervisor: {error}"))
}

/// Catches the signals that end a program from now on, and gives a future that ends with the first.
/// A panic on any thread is a stop as well.
pub(crate) fn catch_endings<S: Fn(Cause) + Clone + Send + Sync + 'static>(
    runtime: &Runtime,
    stop: S,
) -> Result<impl Future<Output = ()> + use<S>, Failure> {
    let report = std::panic::take_hook();
    let on_panic = stop.clone();
    std::panic::set_hook(Box::new(move |panic| {
        on_panic(Cause::Bug);
        report(panic);
    }));
    let _context = runtime.enter();
    let [term, interrupt, hang_up] =
        [SignalKind::terminate(), SignalKind::interrupt(), SignalKind::hangup()].map(signal);
    let mut term = term.map_err(cannot_start)?;
    let mut interrupt = interrupt.map_err(cannot_start)?;
    let mut hang_up = hang_up.map_err(cannot_start)?;
    Ok(async move {
        tokio::select! { _ = term.recv() => {}, _ = interrupt.recv() => {}, _ = hang_up.recv() => {} }
        stop(Cause::Signal);
    })
}

/// For commands that drive the robot, so that they end with the motors safe.
pub(crate) fn stop_on_signals(stop: impl Fn(Cause) + Clone + Send + Sync + 'static) -> Result<(), Failure> {
    let runtime = runtime()?;
    let ended = catch_endings(&runtime, stop)?;
    thread::spawn(move || runtime.block_on(ended));
    Ok(())
}
