//! The routes for aiming and calibrating: the camera's frames, the face or the spots in them, and the
//! calibration file.

use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use serde_json::{Value, json};

use crate::config::Changes;
use crate::cube::sticker_name;
use crate::daemon::Controller;
use crate::error::Failure;
use crate::run::{Description, decode_frame};
use crate::vision::{self, Calibration};
use crate::web::server::request::{App, Body, Robot, blocking};
use crate::web::server::route::Route;

/// However many pages ask, a frame is searched for its face only this often.
const VIEW_EVERY: Duration = Duration::from_millis(250);

pub(crate) fn routes() -> Vec<Route> {
    let first = async |robot| picture(robot, Path("0".to_owned())).await;
    vec![
        Route::get("camera.jpg", "The first camera's latest frame", first).for_visitors(),
        Route::get("cameras/{number}/frame.jpg", "The latest frame of a camera, counted from 0", picture)
            .for_visitors(),
        Route::get("view", "The face or the spots in the latest frames", view).for_visitors(),
        Route::post("view", "The same, with changes of the calibration tried and not saved", preview)
            .takes::<Changes>(),
        Route::get("calibration", "The calibration in force", calibration),
        Route::post("calibration", "Changes the calibration file", save).takes::<Changes>(),
    ]
}

async fn picture(Robot(controller): Robot, Path(number): Path<String>) -> Result<impl IntoResponse, Failure> {
    let frame = controller.picture(number.parse().unwrap_or(usize::MAX))?;
    Ok(([(CONTENT_TYPE, "image/jpeg")], axum::body::Bytes::from_owner(frame.jpeg)))
}

/// One camera's spots, with their colours if its picture shows them.
fn describe_spots(controller: &Controller, number: usize, calibration: &Calibration) -> Value {
    let picture = controller.picture(number).and_then(|frame| decode_frame(&frame.jpeg));
    let size = picture.as_ref().ok().map(|picture| picture.size());
    let look = picture.and_then(|picture| vision::see_spots(&picture, number, calibration));
    let colours = look.as_ref().map_or([None; 54], |look| look.colours());
    let spots = calibration.spots().into_iter().filter(|spot| spot.picture == number);
    let spots =
        spots.map(|spot| json!({ "name": sticker_name(spot.place), "at": spot.at, "colour": colours[spot.place] }));
    json!({ "size": size, "spots": spots.collect::<Vec<_>>(), "why": look.err().map(|failure| failure.message) })
}

/// Seeing no face, or having no frame, is an answer and no failure.
fn describe(controller: &Controller, robot: &Description, calibration: &Calibration) -> Value {
    if robot.reads_spots() {
        let pictures: Vec<Value> =
            (0..robot.cameras.len()).map(|number| describe_spots(controller, number, calibration)).collect();
        return json!({ "size": pictures[0]["size"], "corners": null, "colours": null, "why": null, "pictures": pictures });
    }
    match controller.picture(0).and_then(|frame| decode_frame(&frame.jpeg)).map_err(|failure| failure.message) {
        Err(why) => json!({ "size": null, "corners": null, "colours": null, "why": why }),
        Ok(picture) => match vision::see(&picture, calibration) {
            Ok(face) => {
                json!({ "size": picture.size(), "corners": face.corners(), "colours": face.colours(), "why": null })
            }
            Err(why) => json!({ "size": picture.size(), "corners": null, "colours": null, "why": why.to_string() }),
        },
    }
}

async fn view(State(app): State<App>, Robot(controller): Robot) -> Result<Json<Value>, Failure> {
    let mut cache = app.latest_face.clone().lock_owned().await;
    if let Some((_, view)) = cache.as_ref().filter(|(made, _)| made.elapsed() < VIEW_EVERY) {
        return Ok(Json(view.clone()));
    }
    blocking(move || {
        let view = describe(&controller, &controller.rig()?.description, &controller.calibration()?.calibration);
        *cache = Some((Instant::now(), view.clone()));
        Ok(Json(view))
    })
    .await
}

/// The face as it would be seen after `changes`, which are not saved.
async fn preview(
    State(app): State<App>,
    Robot(controller): Robot,
    Body(changes): Body<Changes>,
) -> Result<Json<Value>, Failure> {
    let one_at_a_time = app.latest_face.clone().lock_owned().await;
    blocking(move || {
        let _held = one_at_a_time;
        let source = controller.calibration()?.source;
        let tried = Calibration::parse(&source.edited(changes.edit(2..=2)?)?)?;
        Ok(Json(describe(&controller, &controller.rig()?.description, &tried)))
    })
    .await
}

async fn calibration(Robot(controller): Robot) -> Result<Json<Value>, Failure> {
    let source = controller.calibration()?.source;
    Ok(Json(json!({ "file": source.path().to_string_lossy(), "values": source.parse::<toml::Table>()? })))
}

async fn save(Robot(controller): Robot, Body(changes): Body<Changes>) -> Result<Json<Value>, Failure> {
    let editor = controller.clone();
    blocking(move || editor.edit_calibration(changes.edit(2..=2)?)).await?;
    calibration(Robot(controller)).await
}
