//! The routes for aiming and calibrating: the camera's frames, the face or the spots in them, and the
//! calibration file.

use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::Changes;
use crate::cube::sticker_name;
use crate::daemon::{Controller, within};
use crate::error::Failure;
use crate::run::{Description, decode_frame};
use crate::vision::{self, Calibration, Picture};
use crate::web::server::camera_view::{CameraView, Spot, SpotView};
use crate::web::server::request::{App, Body, Robot, blocking};
use crate::web::server::route::Route;

/// However many pages ask, a frame is searched for its face only this often.
const VIEW_EVERY: Duration = Duration::from_millis(250);

/// What webcams offer, in kelvins.
const WHITE_BALANCE: [f64; 2] = [2_000.0, 10_000.0];

#[derive(Deserialize, JsonSchema)]
struct CameraPath {
    number: String,
}

#[derive(Serialize, JsonSchema)]
struct CalibrationValues {
    file: String,
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    values: toml::Table,
}

pub(crate) fn routes() -> Vec<Route> {
    let first = async |robot: Robot| picture(robot, Path(CameraPath { number: "0".to_owned() })).await;
    vec![
        Route::get("camera.jpg", "The first camera's latest frame", first).for_visitors(),
        Route::get("cameras/{number}/frame.jpg", "The latest frame of a camera, counted from 0", picture)
            .for_visitors(),
        Route::get("view", "The face or the spots in the latest frames", view).for_visitors(),
        Route::post("view", "The same, with changes of the calibration tried and not saved", preview),
        Route::get("calibration", "The calibration in force", calibration),
        Route::post("calibration", "Changes the calibration file", save),
    ]
}

async fn picture(Robot(controller): Robot, Path(CameraPath { number }): Path<CameraPath>) -> Result<Response, Failure> {
    let frame = controller.picture(number.parse().unwrap_or(usize::MAX))?;
    Ok(([(CONTENT_TYPE, "image/jpeg")], axum::body::Bytes::from_owner(frame.jpeg)).into_response())
}

/// One camera's spots, with their colours if its picture shows them.
fn describe_spots(controller: &Controller, number: usize, calibration: &Calibration) -> SpotView {
    let picture = controller.picture(number).and_then(|frame| decode_frame(&frame.jpeg));
    let size = picture.as_ref().ok().map(|picture| picture.size());
    let look = picture.and_then(|picture| vision::see_spots(&picture, number, calibration));
    let colours = look.as_ref().map_or([None; 54], |look| look.colours());
    let spots = calibration.spots().into_iter().filter(|spot| spot.picture == number);
    let spots = spots.map(|spot| Spot { name: sticker_name(spot.place), at: spot.at, colour: colours[spot.place] });
    SpotView { size, spots: spots.collect(), why: look.err().map(|failure| failure.message) }
}

/// Whether a grid with these `corners` lies further than one sticker from where a search finds the face.
fn is_off_the_face(picture: &Picture, corners: [[f32; 2]; 4]) -> bool {
    let Ok(found) = vision::see(picture, &Calibration::default()).map(|face| face.corners()) else { return false };
    let distance = |one: [f32; 2], other: [f32; 2]| (one[0] - other[0]).hypot(one[1] - other[1]);
    let sticker = distance(found[0], found[1]) / 3.0;
    corners.into_iter().any(|corner| found.iter().all(|&near| distance(corner, near) > sticker))
}

/// Seeing no face, or having no frame, is an answer and no failure.
fn describe(controller: &Controller, robot: &Description, calibration: &Calibration, checks_grid: bool) -> CameraView {
    if robot.reads_spots() {
        let pictures: Vec<SpotView> =
            (0..robot.cameras.len()).map(|number| describe_spots(controller, number, calibration)).collect();
        return CameraView { size: pictures[0].size, pictures, ..CameraView::default() };
    }
    let picture = match controller.picture(0).and_then(|frame| decode_frame(&frame.jpeg)) {
        Ok(picture) => picture,
        Err(failure) => return CameraView { why: Some(failure.message), ..CameraView::default() },
    };
    let pinned = calibration.grid_corners(picture.size()).filter(|_| checks_grid);
    let is_off_the_face = pinned.is_some_and(|corners| is_off_the_face(&picture, corners));
    let sized = CameraView { size: Some(picture.size()), is_off_the_face, ..CameraView::default() };
    match vision::see(&picture, calibration) {
        Ok(face) => CameraView { corners: Some(face.corners()), colours: Some(face.colours()), ..sized },
        Err(why) => CameraView { why: Some(why.to_string()), ..sized },
    }
}

async fn view(State(app): State<App>, Robot(controller): Robot) -> Result<Json<CameraView>, Failure> {
    let mut cache = app.latest_face.clone().lock_owned().await;
    if let Some((_, view)) = cache.as_ref().filter(|(made, _)| made.elapsed() < VIEW_EVERY) {
        return Ok(Json(view.clone()));
    }
    blocking(move || {
        let view = describe(&controller, &controller.rig()?.description, &controller.calibration()?.calibration, false);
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
) -> Result<Json<CameraView>, Failure> {
    let one_at_a_time = app.latest_face.clone().lock_owned().await;
    blocking(move || {
        let _held = one_at_a_time;
        let source = controller.calibration()?.source;
        let source = source.edited(changes.edit(2..=2)?)?;
        let tried = Calibration::parse(&source)?;
        Ok(Json(describe(&controller, &controller.rig()?.description, &tried, true)))
    })
    .await
}

async fn calibration(Robot(controller): Robot) -> Result<Json<CalibrationValues>, Failure> {
    let source = controller.calibration()?.source;
    Ok(Json(CalibrationValues { file: source.path().to_string_lossy().into_owned(), values: source.parse()? }))
}

async fn save(Robot(controller): Robot, Body(changes): Body<Changes>) -> Result<Json<CalibrationValues>, Failure> {
    let key = "camera.white_balance";
    changes
        .0
        .get(key)
        .and_then(|value| value.as_f64())
        .map(|kelvins| within(key, kelvins, WHITE_BALANCE))
        .transpose()?;
    let editor = controller.clone();
    blocking(move || editor.edit_calibration(changes.edit(2..=2)?)).await?;
    controller.announce_a_change();
    calibration(Robot(controller)).await
}
