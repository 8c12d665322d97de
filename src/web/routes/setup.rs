//! The routes of set-up: what there is to choose from, what the doctor finds, and the first checks as a dialogue.

use std::cell::RefCell;
use std::path::Path;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use serde_json::{Value, json};

use crate::config::Config;
use crate::config::presets::PRESETS;
use crate::daemon::doctor::{Row, examine};
use crate::daemon::{Answer, ChecksReport, ChecksRequest};
use crate::error::Failure;
use crate::hardware::usb;
use crate::settings::Source;
use crate::web::server::request::{Accepted, App, Asked, Body, Robot, accepted, blocking};
use crate::web::server::route::Route;

pub(crate) fn routes() -> Vec<Route> {
    let report = async |State(app): State<App>| Json(app.controller.checks());
    vec![
        Route::get("setup", "The presets, and the boards and cameras that are plugged in", async || {
            blocking(choices).await
        }),
        Route::get("doctor", "What the robot lacks, and how to mend it", doctor).gives::<Vec<Row>>(),
        Route::get("checks", "How the first checks stand", report).gives::<ChecksReport>(),
        Route::post("checks", "Begins the first checks: the stop, each joint, the camera", begin)
            .takes::<ChecksRequest>(),
        Route::post("checks/answer", "Answers the question that is open", answer).takes::<Answer>(),
    ]
}

fn choices() -> Result<Json<Value>, Failure> {
    let mut pi_camera = None;
    let presets = PRESETS.into_iter().map(|(name, text)| {
        let robot = Config::parse(&Source::new(name, text))?.description;
        pi_camera =
            pi_camera.take().or(robot.cameras.iter().map(|it| it.command.clone()).find(|command| !command.is_empty()));
        let about: Vec<&str> = text.lines().map_while(|line| line.strip_prefix("# ")).collect();
        Ok(json!({ "name": name, "about": about.join(" "), "mechanism": robot.mechanism().name }))
    });
    let presets = presets.collect::<Result<Vec<Value>, Failure>>()?;
    let boards = usb::boards(Path::new("/"));
    let webcams = usb::webcams(Path::new("/"));
    Ok(Json(json!({ "presets": presets, "boards": boards, "webcams": webcams, "pi_camera": pi_camera })))
}

async fn doctor(State(App { controller, .. }): State<App>) -> Result<Json<Vec<Row>>, Failure> {
    blocking(move || {
        let rows = RefCell::new(Vec::new());
        let file = controller.store.file();
        let loaded = Config::load(file).map(|config| config.description).map_err(Failure::from);
        examine(file, loaded, || Ok(Some(controller.status())), &|row| rows.borrow_mut().push(row));
        Ok(Json(rows.into_inner()))
    })
    .await
}

async fn begin(Robot(robot): Robot, Asked(asked): Asked, Body(request): Body<ChecksRequest>) -> Accepted {
    let id = blocking(move || robot.start_checks(request, asked)).await?;
    Ok((StatusCode::ACCEPTED, Json(json!({ "id": id }))))
}

async fn answer(State(app): State<App>, Asked(asked): Asked, Body(answer): Body<Answer>) -> Accepted {
    app.controller.answer(answer, asked).map(accepted)
}
