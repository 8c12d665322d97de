//! The routes of a race against the robot, and of the leaderboard. The race itself is in the status.

use axum::extract::State;
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::access::Role;
use crate::daemon::{RaceRequest, RaceTicket};
use crate::error::Failure;
use crate::records::Entry;
use crate::web::server::request::{Accepted, App, Asked, Body, Caller, Robot, Started, accepted, blocking};
use crate::web::server::route::Route;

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
        Route::post("race", "Has the robot scramble its cube for a race", prepare).for_visitors(),
        Route::post("race/go", "Starts the robot's solve, and the person's clock with it", go).for_visitors(),
        Route::post("race/finish", "Stops the person's clock, and keeps their time", finish).for_visitors(),
        Route::post("race/end", "Takes the race off every screen", end).for_visitors(),
        Route::get("leaderboard", "The visitors' times, fastest first", show).for_visitors(),
        Route::post("leaderboard", "Adds a time", add),
        Route::post("leaderboard/remove", "Takes out one time, or all", remove),
    ]
}

/// The owner may steer any race.
fn needed(caller: &Caller, ticket: RaceTicket) -> Option<RaceTicket> {
    (caller.role != Role::Owner).then_some(ticket)
}

async fn prepare(
    Robot(robot): Robot,
    Asked(asked): Asked,
    Body(request): Body<RaceRequest>,
) -> Result<Accepted<RaceTicket>, Failure> {
    blocking(move || robot.prepare_race(&request, asked)).await.map(Accepted)
}

async fn go(
    Robot(robot): Robot,
    Extension(caller): Extension<Caller>,
    Asked(asked): Asked,
    Body(ticket): Body<RaceTicket>,
) -> Result<Accepted<Started>, Failure> {
    blocking(move || robot.start_race(needed(&caller, ticket).as_ref(), asked)).await.map(|id| Accepted(Started { id }))
}

async fn finish(
    State(app): State<App>,
    Extension(caller): Extension<Caller>,
    Asked(asked): Asked,
    Body(ticket): Body<RaceTicket>,
) -> Result<Accepted, Failure> {
    blocking(move || app.controller.finish_race(needed(&caller, ticket).as_ref(), asked)).await.map(accepted)
}

async fn end(
    State(app): State<App>,
    Extension(caller): Extension<Caller>,
    Body(ticket): Body<RaceTicket>,
) -> Result<Accepted, Failure> {
    app.controller.end_race(needed(&caller, ticket).as_ref()).map(accepted)
}

async fn show(State(app): State<App>) -> Entries {
    blocking(move || app.controller.leaderboard.entries()).await.map(Json)
}

async fn add(State(app): State<App>, Body(entry): Body<Entry>) -> Entries {
    blocking(move || app.controller.leaderboard.add(entry).inspect(|_| app.controller.announce_a_change()))
        .await
        .map(Json)
}

async fn remove(State(app): State<App>, Body(removal): Body<Removal>) -> Entries {
    blocking(move || {
        let entries = match removal {
            Removal::Entry(entry) => app.controller.leaderboard.remove(Some(entry)),
            Removal::All(true) => app.controller.leaderboard.remove(None),
            Removal::All(false) => app.controller.leaderboard.entries(),
        };
        app.controller.announce_a_change();
        entries.map(Json)
    })
    .await
}
