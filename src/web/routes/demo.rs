//! The routes by which a person watches and handles a simulated robot, as they would a real one with eyes and hands.

use axum::Json;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::daemon::{Controller, DemoAction, DemoReport, Simulation};
use crate::error::{Code, Failure};
use crate::web::server::request::{Body, Robot, blocking};
use crate::web::server::route::Route;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DemoRequest {
    action: DemoAction,
}

pub(crate) fn routes() -> Vec<Route> {
    vec![
        Route::get("demo", "Where a simulated robot's joints really stand", watch),
        Route::post("demo", "Puts a cube into a simulated robot, or its joints at rest", handle),
    ]
}

fn simulation(robot: &Controller) -> Result<&Simulation, Failure> {
    robot.platform.simulation.as_ref().ok_or_else(|| Failure::new(Code::NotFound, "this robot is a real one"))
}

async fn watch(Robot(robot): Robot) -> Result<Json<DemoReport>, Failure> {
    blocking(move || Ok(Json(simulation(&robot)?.report()))).await
}

async fn handle(Robot(robot): Robot, Body(request): Body<DemoRequest>) -> Result<Json<DemoReport>, Failure> {
    blocking(move || {
        simulation(&robot)?.handle(request.action);
        Ok(Json(simulation(&robot)?.report()))
    })
    .await
}
