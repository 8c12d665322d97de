//! Accepts connections, and bounds how many there are and how long each may dawdle.

use std::collections::VecDeque;
use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::sync::watch;
use tokio::task::JoinHandle;

use crate::app::site::Site;
use crate::daemon::Status;
use crate::error::{Code, Failure};
use crate::web::router::router;

/// Beyond this the oldest connection is closed, so that a stop always gets through.
const MAX_CONNECTIONS: usize = 400;
const MAX_HEAD_BYTES: usize = 32 * 1024;
const HEAD_TIMEOUT: Duration = Duration::from_secs(10);
const LOOK_EVERY: Duration = Duration::from_millis(250);

pub(crate) fn listen(address: SocketAddr) -> Result<TcpListener, Failure> {
    TcpListener::bind(address).and_then(|listener| listener.set_nonblocking(true).map(|()| listener)).map_err(|error| {
        let remedy = "if another cubebot is running, use that one; otherwise change `web.listen`";
        Failure::new(Code::Busy, format!("cannot listen on {address}: {error}; {remedy}"))
    })
}

/// Serves at `web.listen`, and follows when that changes. A new token closes every connection, as an
/// event stream is asked for its token only once.
pub(crate) async fn serve(first: TcpListener, site: Arc<Site>, statuses: watch::Receiver<Status>) {
    let mut bound = site.web().listen;
    let mut listener = Some(first);
    loop {
        let settings = site.web();
        let mut connections = VecDeque::new();
        if std::mem::replace(&mut bound, settings.listen) != settings.listen {
            listener = None;
        }
        listener = listener.or_else(|| listen(bound).inspect_err(|failure| tracing::warn!("{failure}")).ok());
        let Some(Ok(listener)) = listener.as_ref().map(TcpListener::try_clone) else {
            tokio::time::sleep(HEAD_TIMEOUT).await;
            continue;
        };
        let changed = async {
            while site.web() == settings {
                tokio::time::sleep(LOOK_EVERY).await;
            }
            // For the answer to the request that changed it.
            tokio::time::sleep(LOOK_EVERY).await;
        };
        tokio::select! { () = changed => {}, () = accept(listener, router(site.clone(), bound, statuses.clone()), &mut connections) => {} }
        connections.iter().for_each(JoinHandle::abort);
    }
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
