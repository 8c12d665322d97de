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
use std::thread;
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64;

use crate::daemon::api::status::Status;
use crate::files;
use crate::hardware::Cause;

const PATIENCE: Duration = Duration::from_secs(2);

/// A simulation of a robot must not take the real one's socket.
fn address(config: &Path, simulated: bool) -> io::Result<SocketAddr> {
    let robot = xxh3_64(files::identity(config).as_os_str().as_bytes());
    SocketAddr::from_abstract_name(format!("cubebot-stop-{robot:016x}{}", if simulated { "-simulated" } else { "" }))
}

/// Serves the socket until the program ends. `status` gives the answer, where there is one.
pub(crate) fn listen(
    config: &Path,
    simulated: bool,
    stop: impl Fn(Cause) + Send + 'static,
    status: impl Fn() -> Option<Status> + Send + 'static,
) {
    let listener = match address(config, simulated).and_then(|address| UnixListener::bind_addr(&address)) {
        Ok(listener) => listener,
        // Any number of simulations may share a config.
        Err(_) if simulated => return,
        Err(error) => return tracing::warn!("`cubebot stop` can reach this robot only over HTTP: {error}"),
    };
    thread::spawn(move || {
        loop {
            let Ok((mut caller, _)) = listener.accept() else {
                thread::sleep(Duration::from_millis(10));
                continue;
            };
            stop(Cause::Request);
            let answer = serde_json::to_vec(&status()).unwrap_or_default();
            // A caller that does not read must not hold up the next.
            let _ = caller.set_write_timeout(Some(Duration::from_millis(50))).and_then(|()| caller.write_all(&answer));
        }
    });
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
