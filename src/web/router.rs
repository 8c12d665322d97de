//! Puts all the routes together, behind the guard.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::get;
use axum::{Json, Router, middleware};
use tokio::sync::{Semaphore, watch};

use super::server::guard::guard;
use super::server::request::{App, MAX_BODY_BYTES};
use super::server::route::openapi;
use crate::app::site::Site;
use crate::daemon::Status;
use crate::error::{Code, Failure};
use crate::web::routes::{camera, commands, config, read, runs, setup, status, tutor, visitors};
use crate::web::server::assets;

const MAX_DOWNLOADS: usize = 4;

/// For a listener that is `bound` to that address.
pub(super) fn router(site: Arc<Site>, bound: SocketAddr, statuses: watch::Receiver<Status>) -> Router {
    let groups = [
        commands::routes(),
        status::routes(),
        camera::routes(),
        read::routes(),
        runs::routes(),
        tutor::routes(),
        config::routes(),
        setup::routes(),
        visitors::routes(&site),
    ];
    let routes: Vec<_> = groups.into_iter().flatten().collect();
    let description = Arc::new(openapi(&routes));
    let router = routes.into_iter().fold(assets::routes(), |router, route| route.add_to(router));
    router
        .route("/api/openapi.json", get(async move || Json(serde_json::Value::clone(&description))))
        .fallback(async || Failure::new(Code::NotFound, "there is no such route"))
        .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
        .layer(middleware::from_fn_with_state((site.clone(), bound), guard))
        .with_state(App {
            site,
            statuses,
            streams: Arc::new(Semaphore::new(status::MAX_STREAMS)),
            downloads: Arc::new(Semaphore::new(MAX_DOWNLOADS)),
            latest_face: Arc::default(),
        })
}
