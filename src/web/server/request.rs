//! What all routes share: their state, how a request is read, and how a failure is answered.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use aide::generate::GenContext;
use aide::openapi::{self, Operation};
use aide::{OperationInput, OperationOutput};
use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::{Mutex, Semaphore, watch};

use super::camera_view::CameraView;
use crate::access::{Access, Role};
use crate::daemon::{Controller, Status};
use crate::error::{Code, Failure};

pub(crate) const MAX_BODY_BYTES: usize = 64 * 1024;
const BODY_TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct App {
    pub controller: Arc<Controller>,
    pub access: Arc<Access>,
    pub statuses: watch::Receiver<Status>,
    pub streams: Arc<Semaphore>,
    pub downloads: Arc<Semaphore>,
    /// Turns for sending a large body, so that many at once cannot fill the memory.
    pub uploads: Arc<Semaphore>,
    /// The latest answer about the face in view. Its lock also lets only one search run at a time.
    pub latest_face: Arc<Mutex<Option<(Instant, CameraView)>>>,
}

/// The controller, for a route that needs the robot to have a config.
pub(crate) struct Robot(pub Arc<Controller>);

impl FromRequestParts<App> for Robot {
    type Rejection = Failure;

    async fn from_request_parts(_: &mut Parts, app: &App) -> Result<Self, Failure> {
        app.controller.rig().map(|_| Robot(app.controller.clone()))
    }
}

/// Who has sent a request.
#[derive(Clone)]
pub(crate) struct Caller {
    pub role: Role,
    /// The tokens that they have presented, and the address of the listener that they have reached.
    pub tokens: Vec<String>,
    pub address: SocketAddr,
}

impl Caller {
    /// For an answer that goes on and on: false once their token has been revoked.
    pub fn is_still_admitted(&self, access: &Access) -> bool {
        access.admit(&self.tokens, self.address) == Some(self.role)
    }
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Nothing {}

/// The run that a request has started.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Started {
    pub id: u64,
}

/// The answer to a command that has been taken, and may still be under way.
pub(crate) struct Accepted<T = Nothing>(pub T);

pub(crate) fn accepted((): ()) -> Accepted {
    Accepted(Nothing {})
}

impl<T: Serialize> IntoResponse for Accepted<T> {
    fn into_response(self) -> Response {
        (StatusCode::ACCEPTED, Json(self.0)).into_response()
    }
}

impl<T: JsonSchema> OperationOutput for Accepted<T> {
    type Inner = T;

    fn inferred_responses(
        context: &mut GenContext,
        operation: &mut Operation,
    ) -> Vec<(Option<openapi::StatusCode>, openapi::Response)> {
        let status = openapi::StatusCode::Code(StatusCode::ACCEPTED.as_u16());
        Vec::from_iter(Json::<T>::operation_response(context, operation).map(|response| (Some(status), response)))
    }
}

/// Every route has a failure as its default response.
impl OperationOutput for Failure {
    type Inner = Failure;
}

impl OperationInput for Robot {}
impl OperationInput for Asked {}

impl<T: JsonSchema, const MOST_BYTES: usize> OperationInput for Body<T, MOST_BYTES> {
    fn operation_input(context: &mut GenContext, operation: &mut Operation) {
        Json::<T>::operation_input(context, operation);
    }
}

/// When a request's head came. A stop after that wins, however long the body and the queue take.
pub(crate) struct Asked(pub Instant);

impl<S: Sync> FromRequestParts<S> for Asked {
    type Rejection = Infallible;

    async fn from_request_parts(_: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(Asked(Instant::now()))
    }
}

pub(crate) fn refuse(status: StatusCode, failure: Failure) -> Response {
    (status, Json(failure)).into_response()
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let status = match self.code {
            Code::State => StatusCode::CONFLICT,
            Code::Forbidden => StatusCode::FORBIDDEN,
            Code::NotFound => StatusCode::NOT_FOUND,
            Code::Camera => StatusCode::SERVICE_UNAVAILABLE,
            Code::Bug => StatusCode::INTERNAL_SERVER_ERROR,
            _ => StatusCode::BAD_REQUEST,
        };
        refuse(status, self)
    }
}

/// A JSON body, bounded in size and time, whose faults are told in the API's own form. A route whose
/// `MOST_BYTES` are more than usual must also raise its `DefaultBodyLimit`.
pub(crate) struct Body<T, const MOST_BYTES: usize = MAX_BODY_BYTES>(pub T);

pub(crate) fn unreadable(error: serde_json::Error) -> Failure {
    Failure::new(Code::Syntax, format!("the request's body is wrong: {error}"))
}

impl<T: DeserializeOwned, const MOST_BYTES: usize> FromRequest<App> for Body<T, MOST_BYTES> {
    type Rejection = Response;

    async fn from_request(request: Request, state: &App) -> Result<Self, Response> {
        let Ok(Ok(bytes)) = tokio::time::timeout(BODY_TIMEOUT, Bytes::from_request(request, state)).await else {
            let message = format!("a body may have {MOST_BYTES} bytes and take {} s", BODY_TIMEOUT.as_secs());
            return Err(refuse(StatusCode::PAYLOAD_TOO_LARGE, Failure::new(Code::Limit, message)));
        };
        let bytes: &[u8] = if bytes.is_empty() { b"{}" } else { &bytes };
        serde_json::from_slice(bytes).map(Body).map_err(|error| unreadable(error).into_response())
    }
}

/// Does work that may compute or touch the disk away from the thread that serves the stop.
pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Failure> + Send + 'static,
) -> Result<T, Failure> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| Err(Failure::new(Code::Bug, error)))
}
