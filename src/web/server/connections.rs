//! Accepts connections, and bounds how many there are and how long each may dawdle.

use std::collections::VecDeque;
use std::net::{SocketAddr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use crate::access::Access;
use crate::daemon::{self, Controller, Endings, Status};
use crate::error::{Code, Failure};
use crate::web::router::router;

/// Beyond this the oldest connection is closed, so that a stop always gets through.
const MAX_CONNECTIONS: usize = 400;
const MAX_HEAD_BYTES: usize = 32 * 1024;
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(100);
const LISTEN_AGAIN_AFTER: Duration = Duration::from_secs(2);

pub(crate) fn listen(address: SocketAddr) -> Result<TcpListener, Failure> {
    TcpListener::bind(address).and_then(|listener| listener.set_nonblocking(true).map(|()| listener)).map_err(|error| {
        let remedy = "if another cubebot is running, use that one; otherwise change `web.listen`";
        Failure::new(Code::Busy, format!("cannot listen on {address}: {error}; {remedy}"))
    })
}

/// Runs the daemon with its page on `listener`, until the program is told to end. `cubebot stop` finds it by the path
/// of its `config`.
pub(crate) fn serve(
    listener: TcpListener,
    controller: &Arc<Controller>,
    access: &Arc<Access>,
    config: &Path,
    endings: Endings,
    on_ready: impl FnOnce(),
) -> Result<(), Failure> {
    let service = |statuses| follow_address(listener, controller.clone(), access.clone(), statuses);
    daemon::serve(controller, access, config, endings, service, on_ready)
}

/// Serves at the address that `access` has, and follows when that changes.
async fn follow_address(
    first: TcpListener,
    controller: Arc<Controller>,
    access: Arc<Access>,
    statuses: watch::Receiver<Status>,
) {
    let mut first = Some((access.listen(), first));
    loop {
        let (address, listener) = match first.take().map_or_else(|| listen_anew(&access), Ok) {
            Ok(bound) => bound,
            Err(failure) => {
                tracing::warn!("{failure}");
                tokio::time::sleep(LISTEN_AGAIN_AFTER).await;
                continue;
            }
        };
        let moved = async {
            while access.listen() == address {
                tokio::time::sleep(LOOK_EVERY).await;
            }
        };
        let router = router(controller.clone(), access.clone(), address, statuses.clone());
        let mut connections = VecDeque::new();
        tokio::select! { () = moved => {}, () = accept(listener, router, &mut connections) => {} }
        connections.iter().for_each(JoinHandle::abort);
    }
}

fn listen_anew(access: &Access) -> Result<(SocketAddr, TcpListener), Failure> {
    let address = access.listen();
    listen(address).map(|listener| (address, listener))
}

async fn accept(listener: TcpListener, router: axum::Router, connections: &mut VecDeque<JoinHandle<()>>) {
    let listener = tokio::net::TcpListener::from_std(listener).expect("the listener is non-blocking");
    let service = TowerToHyperService::new(router);
    loop {
        let accepted = listener.accept().await;
        connections.retain(|connection| !connection.is_finished());
        if accepted.is_err() || connections.len() >= MAX_CONNECTIONS {
            connections.pop_front().inspect(JoinHandle::abort);
        }
        let Ok((stream, _)) = accepted else {
            tokio::time::sleep(Duration::from_millis(10)).await;
            continue;
        };
        let _ = stream.set_nodelay(true);
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT).max_buf_size(MAX_HEAD_BYTES);
        let connection = http.serve_connection(TokioIo::new(stream), service.clone());
        connections.push_back(tokio::spawn(async { drop(connection.await) }));
    }
}
