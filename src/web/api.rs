//! The routes that watch and command the robot. `docs/api.md` describes them.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRequest, Request, State};
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{Semaphore, watch};

use super::guard::guard;
use super::{assets, eyes, runs, tutor};
use crate::cube::patterns;
use crate::daemon::{Controller, JobRequest, Jog, Status};
use crate::failure::Failure;

const MAX_BODY_BYTES: usize = 64 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);
const MAX_STREAMS: usize = 100;

#[derive(Clone)]
pub(super) struct App {
    pub controller: Arc<Controller>,
    statuses: watch::Receiver<Status>,
    streams: Arc<Semaphore>,
    pub view: Arc<eyes::ViewCache>,
}

pub(super) fn router(controller: Arc<Controller>, statuses: watch::Receiver<Status>) -> Router {
    let settings = Arc::new(controller.rig.config.web.clone());
    let jobs = ["solve", "scramble", "pattern", "moves", "scan", "calibrate"].into_iter();
    jobs.fold(Router::new(), |router, job| {
        router.route(&format!("/api/{job}"), post(move |app, body| start(job, app, body)))
    })
    .route("/api/status", get(status))
    .route("/api/events", get(events))
    .route("/api/stop", post(stop))
    .route("/api/reset", post(reset))
    .route("/api/jog", post(jog))
    .route("/api/robot", get(robot))
    .merge(eyes::routes())
    .merge(runs::routes())
    .merge(tutor::routes())
    .merge(assets::routes())
    .fallback(async || Failure::new("not-found", "there is no such route"))
    .layer(DefaultBodyLimit::max(MAX_BODY_BYTES))
    .layer(middleware::from_fn_with_state(settings, guard))
    .with_state(App {
        controller,
        statuses,
        streams: Arc::new(Semaphore::new(MAX_STREAMS)),
        view: Arc::default(),
    })
}

pub(super) fn refuse(status: StatusCode, failure: Failure) -> Response {
    (status, Json(failure)).into_response()
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.code.as_str() {
            "state" => StatusCode::CONFLICT,
            "not-found" => StatusCode::NOT_FOUND,
            "camera" => StatusCode::SERVICE_UNAVAILABLE,
            "bug" => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        refuse(status, self)
    }
}

/// A JSON body, bounded in size and time, whose faults are told in the API's own form.
pub(super) struct Body<T>(pub T);

fn unreadable(error: serde_json::Error) -> Failure {
    Failure::new("syntax", format!("the request's body is wrong: {error}"))
}

impl<T: DeserializeOwned, S: Sync + Send> FromRequest<S> for Body<T> {
    type Rejection = Response;

    async fn from_request(request: Request, state: &S) -> Result<Self, Response> {
        let Ok(Ok(bytes)) = tokio::time::timeout(BODY_TIMEOUT, Bytes::from_request(request, state)).await else {
            let message = format!("a body may have {MAX_BODY_BYTES} bytes and take {} s", BODY_TIMEOUT.as_secs());
            return Err(refuse(StatusCode::PAYLOAD_TOO_LARGE, Failure::new("limit", message)));
        };
        let bytes: &[u8] = if bytes.is_empty() { b"{}" } else { &bytes };
        serde_json::from_slice(bytes).map(Body).map_err(|error| unreadable(error).into_response())
    }
}

/// Does work that may compute or touch the disk away from the thread that serves the stop.
pub(super) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| Err(Failure::new("bug", error)))
}

type Accepted = Result<(StatusCode, Json<Value>), Failure>;

fn accepted(body: Value) -> (StatusCode, Json<Value>) {
    (StatusCode::ACCEPTED, Json(body))
}

async fn status(State(app): State<App>) -> Json<Status> {
    Json(app.controller.status())
}

async fn robot(State(app): State<App>) -> Json<Value> {
    let mechanism = app.controller.rig.mechanism();
    let joints: Vec<&str> = mechanism.joints().iter().map(|joint| joint.name.as_str()).collect();
    Json(json!({ "joints": joints, "steps": mechanism.step_names(), "patterns": patterns::NAMES }))
}

/// The status now and whenever it changes. A slow reader misses some, and holds up nobody.
async fn events(State(app): State<App>) -> Response {
    let Ok(permit) = app.streams.clone().try_acquire_owned() else {
        let message = format!("{MAX_STREAMS} pages are watching already; close one");
        return refuse(StatusCode::SERVICE_UNAVAILABLE, Failure::new("limit", message));
    };
    let mut statuses = app.statuses;
    statuses.mark_changed();
    let stream = futures_util::stream::unfold((statuses, permit), async |(mut statuses, permit)| {
        statuses.changed().await.ok()?;
        let event = Event::default().event("status").json_data(&*statuses.borrow_and_update()).ok()?;
        Some((Ok::<_, Infallible>(event), (statuses, permit)))
    });
    Sse::new(stream).keep_alive(KeepAlive::default()).into_response()
}

async fn start(job: &str, State(app): State<App>, Body(body): Body<Value>) -> Accepted {
    let request: JobRequest = serde_json::from_value(json!({ "job": job, "body": body })).map_err(unreadable)?;
    let id = blocking(move || app.controller.start(request.job()?)).await?;
    Ok(accepted(json!({ "id": id })))
}

/// The body is not waited for.
async fn stop(State(app): State<App>) -> Accepted {
    app.controller.stop("a request");
    Ok(accepted(json!({})))
}

async fn reset(State(app): State<App>) -> Accepted {
    app.controller.reset().map(|()| accepted(json!({})))
}

async fn jog(State(app): State<App>, Body(jog): Body<Jog>) -> Accepted {
    app.controller.jog(&jog).map(|()| accepted(json!({})))
}
