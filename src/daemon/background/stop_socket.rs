//! The way for `cubebot stop` that needs nothing but the config's path: no file that parses, no
//! port, no token and no web server.
//!
//! It is an abstract Unix socket, so it has no file and dies with its program. Every connection is a
//! stop, and is answered with the status. Any user of this computer may stop the robot.

use std::io::{self, Write};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::{SocketAddr, UnixListener, UnixStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use crate::daemon::api::status::Status;
use crate::daemon::controller::Controller;
use crate::files;
use crate::hardware::Cause;

const PATIENCE: Duration = Duration::from_secs(2);
const RETRY_AFTER: Duration = Duration::from_millis(10);
/// A caller that does not read must not hold up the next.
const WRITE_TIMEOUT: Duration = Duration::from_millis(50);

/// A simulation of a robot must not take the real one's socket.
fn address(config: &Path, simulated: bool) -> io::Result<SocketAddr> {
    let robot = xxh3_64(files::identity(config).as_os_str().as_bytes());
    SocketAddr::from_abstract_name(format!("cubebot-stop-{robot:016x}{}", if simulated { "-simulated" } else { "" }))
}

/// The socket is served until this is dropped.
pub(crate) struct StopSocket {
    listener: Arc<UnixListener>,
    is_closing: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl StopSocket {
    /// Lets `cubebot stop` reach `controller` by the path of `config`, whatever becomes of that file.
    pub fn open(controller: &Arc<Controller>, config: &Path) -> Option<StopSocket> {
        let is_simulated = controller.platform.is_simulated();
        let bound = address(config, is_simulated).and_then(|address| UnixListener::bind_addr(&address));
        // Any number of simulations may share a config.
        if let Some(error) = bound.as_ref().err().filter(|_| !is_simulated) {
            tracing::warn!("`cubebot stop` can reach this robot only over HTTP: {error}");
        }
        let mut socket = StopSocket { listener: Arc::new(bound.ok()?), is_closing: Arc::default(), thread: None };
        let listener = socket.listener.clone();
        let is_closing = socket.is_closing.clone();
        let controller = controller.clone();
        socket.thread = Some(thread::spawn(move || {
            while !is_closing.load(Ordering::SeqCst) {
                let Ok((mut caller, _)) = listener.accept() else {
                    thread::sleep(RETRY_AFTER);
                    continue;
                };
                controller.stopper().stop(Cause::Request);
                let answer = serde_json::to_vec(&controller.status()).unwrap_or_default();
                let _ = caller.set_write_timeout(Some(WRITE_TIMEOUT)).and_then(|()| caller.write_all(&answer));
            }
        }));
        Some(socket)
    }
}

impl Drop for StopSocket {
    fn drop(&mut self) {
        self.is_closing.store(true, Ordering::SeqCst);
        // This ends the wait for a caller.
        if rustix::net::shutdown(&*self.listener, rustix::net::Shutdown::Both).is_ok() {
            self.thread.take().map(JoinHandle::join);
        }
    }
}

/// Stops whichever program runs the robot of `config`. `None` if none does; within that, its status
/// if it told one.
pub(crate) fn send_stop(config: &Path) -> Option<Option<Status>> {
    let connect = |simulated| address(config, simulated).and_then(|address| UnixStream::connect_addr(&address)).ok();
    let [real, simulated] = [false, true].map(connect);
    let robot = real.or(simulated)?;
    let _ = robot.set_read_timeout(Some(PATIENCE));
    Some(serde_json::from_reader(io::BufReader::new(robot)).ok().flatten())
}
