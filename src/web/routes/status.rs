//! The routes that tell what the robot is, and what it is doing.

use std::convert::Infallible;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use serde_json::{Map, Value, json};

use crate::config::positions;
use crate::cube::patterns;
use crate::daemon::Status;
use crate::error::{Code, Failure};
use crate::run::Description;
use crate::web::server::request::{App, Caller, refuse};
use crate::web::server::route::Route;

pub(crate) const MAX_STREAMS: usize = 100;
const ALIVE_EVERY: Duration = Duration::from_secs(1);
const ADMIT_AGAIN_EVERY: Duration = Duration::from_millis(250);

pub(crate) fn routes() -> Vec<Route> {
    let status = async |State(app): State<App>| Json(app.controller.status());
    vec![
        Route::get("status", "The robot's state, and its latest runs", status).gives::<Status>().for_visitors(),
        Route::get("events", "The status whenever it changes, as server-sent events", events).for_visitors(),
        Route::get("robot", "Its joints, steps, patterns and cameras, and the token's role", robot).for_visitors(),
    ]
}

/// What a page needs in order to tune a joint.
fn ranges(robot: &Description, joint: usize) -> Value {
    let travel_deg = robot.mechanism().joints()[joint].travel_deg;
    let servo = robot.servo(joint);
    let position = |(name, deg): (String, f64)| json!({ "name": name, "deg": deg, "us": servo.map(|it| it.pulse_us(deg).round()) });
    json!({
        "travel_deg": travel_deg,
        "travel_us": servo.zip(travel_deg).map(|(scale, travel)| travel.map(|deg| scale.pulse_us(deg).round())),
        "widest_us": servo.map(|scale| scale.widest_us),
        "positions": positions::tunable(robot, joint).into_iter().map(position).collect::<Vec<_>>(),
    })
}

async fn robot(State(app): State<App>, Extension(caller): Extension<Caller>) -> Result<Json<Value>, Failure> {
    let rig = app.controller.rig()?;
    let robot = &rig.description;
    let mechanism = robot.mechanism();
    let joints: Vec<&str> = mechanism.joints().iter().map(|joint| joint.name.as_str()).collect();
    let cameras: Vec<&str> = robot.cameras.iter().map(|camera| camera.name.trim_start_matches("cameras.")).collect();
    let tuning: Map<_, _> =
        joints.iter().enumerate().map(|(joint, &name)| (name.into(), ranges(robot, joint))).collect();
    Ok(Json(json!({
        "mechanism": mechanism.name, "joints": joints, "steps": mechanism.step_names(), "patterns": patterns::NAMES,
        "cameras": cameras, "spots": robot.reads_spots(), "role": caller.role, "tuning": tuning,
    })))
}

/// The status now and whenever it changes. A slow reader misses some, and holds up nobody. It ends when the
/// reader's token is revoked.
async fn events(State(app): State<App>, Extension(caller): Extension<Caller>) -> Response {
    let Ok(permit) = app.streams.clone().try_acquire_owned() else {
        let message = format!("{MAX_STREAMS} pages are watching already; close one");
        return refuse(StatusCode::SERVICE_UNAVAILABLE, Failure::new(Code::Limit, message));
    };
    let mut statuses = app.statuses;
    statuses.mark_changed();
    let reader = (statuses, caller, app.access, permit);
    let stream = futures_util::stream::unfold(reader, async |mut reader| {
        let (statuses, caller, access, _) = &mut reader;
        loop {
            let changed = tokio::time::timeout(ADMIT_AGAIN_EVERY, statuses.changed()).await;
            caller.is_still_admitted(access).then_some(())?;
            if let Ok(changed) = changed {
                break changed.ok()?;
            }
        }
        let event = Event::default().event("status").json_data(&*statuses.borrow_and_update()).ok()?;
        Some((Ok::<_, Infallible>(event), reader))
    });
    let alive = KeepAlive::new().interval(ALIVE_EVERY).event(Event::default().event("alive").data("{}"));
    Sse::new(stream).keep_alive(alive).into_response()
}
