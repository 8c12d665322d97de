//! The routes of a race against the robot, and of the leaderboard. The race itself is in the status.

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::daemon::RaceRequest;
use crate::error::Failure;
use crate::records::Entry;
use crate::web::server::request::{Accepted, App, Asked, Body, Robot, accepted, blocking};
use crate::web::server::route::Route;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RaceEnd {
    /// Under which the person's time goes on the leaderboard. Without it, the time is discarded.
    name: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Removal {
    Entry(Entry),
    /// Must be true.
    All(bool),
}

type Entries = Result<Json<Vec<Entry>>, Failure>;

pub(crate) fn routes() -> Vec<Route> {
    vec![
        Route::post("race", "Starts a solve, and a person's clock with it", start).takes::<RaceRequest>(),
        Route::post("race/finish", "Stops the person's clock", finish),
        Route::post("race/end", "Ends the race, and keeps or discards the person's time", end).takes::<RaceEnd>(),
        Route::get("leaderboard", "The visitors' times, fastest first", show).gives::<Vec<Entry>>().for_visitors(),
        Route::post("leaderboard", "Adds a time", add).takes::<Entry>().gives::<Vec<Entry>>(),
        Route::post("leaderboard/remove", "Takes out one time, or all", remove)
            .takes::<Removal>()
            .gives::<Vec<Entry>>(),
    ]
}

async fn start(Robot(robot): Robot, Asked(asked): Asked, Body(request): Body<RaceRequest>) -> Accepted {
    let id = blocking(move || robot.start_race(request, asked)).await?;
    Ok((StatusCode::ACCEPTED, Json(json!({ "id": id }))))
}

async fn finish(State(app): State<App>, Asked(asked): Asked) -> Accepted {
    app.controller.finish_race(asked).map(accepted)
}

async fn end(State(app): State<App>, Body(RaceEnd { name }): Body<RaceEnd>) -> Accepted {
    blocking(move || app.controller.end_race(name)).await.map(accepted)
}

async fn show(State(app): State<App>) -> Entries {
    blocking(move || app.controller.leaderboard.entries()).await.map(Json)
}

async fn add(State(app): State<App>, Body(entry): Body<Entry>) -> Entries {
    blocking(move || app.controller.leaderboard.add(entry)).await.map(Json)
}

async fn remove(State(app): State<App>, Body(removal): Body<Removal>) -> Entries {
    let removed = blocking(move || match removal {
        Removal::Entry(entry) => app.controller.leaderboard.remove(Some(entry)),
        Removal::All(true) => app.controller.leaderboard.remove(None),
        Removal::All(false) => app.controller.leaderboard.entries(),
    });
    removed.await.map(Json)
}
