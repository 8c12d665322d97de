//! The routes for aiming and calibrating: the camera's frames, the face in them, and the
//! calibration file.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};
use toml_edit::DocumentMut;

use super::api::{App, Body, blocking};
use crate::failure::Failure;
use crate::hardware::camera::Frame;
use crate::hardware::lock;
use crate::settings;
use crate::vision::{self, Calibration};

/// However many pages ask, a frame is searched for its face only this often.
const VIEW_EVERY: Duration = Duration::from_millis(250);

/// The latest answer about the face in view. Its lock also lets only one search run at a time.
pub(super) type ViewCache = tokio::sync::Mutex<Option<(Instant, Value)>>;

/// Calibration keys, such as `camera.exposure`, with their new values; `null` removes one.
type Changes = BTreeMap<String, Value>;

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/api/camera.jpg", get(picture))
        .route("/api/view", get(view).post(preview))
        .route("/api/calibration", get(calibration).post(save))
}

fn latest(app: &App) -> Result<Frame, Failure> {
    let camera = &app.controller.rig.camera;
    let absent = || camera.device.problem().map_or("the camera is starting".to_owned(), |problem| problem.message);
    camera.on_show().ok_or_else(|| Failure::new("camera", absent()))
}

async fn picture(State(app): State<App>) -> Result<impl IntoResponse, Failure> {
    Ok(([(CONTENT_TYPE, "image/jpeg")], axum::body::Bytes::from_owner(latest(&app)?.jpeg)))
}

/// Seeing no face, or having no frame, is an answer and no failure.
fn describe(app: &App, calibration: &Calibration) -> Value {
    let decode = |frame: Frame| vision::decode(&frame.jpeg).map_err(|error| format!("the camera's frame {error}"));
    match latest(app).map_err(|failure| failure.message).and_then(decode) {
        Err(why) => json!({ "size": null, "corners": null, "colours": null, "why": why }),
        Ok(picture) => match vision::see(&picture, calibration) {
            Ok(face) => {
                json!({ "size": picture.size(), "corners": face.corners(), "colours": face.colours(), "why": null })
            }
            Err(why) => json!({ "size": picture.size(), "corners": null, "colours": null, "why": why.to_string() }),
        },
    }
}

async fn view(State(app): State<App>) -> Result<Json<Value>, Failure> {
    let mut cache = app.view.clone().lock_owned().await;
    if let Some((_, view)) = cache.as_ref().filter(|(made, _)| made.elapsed() < VIEW_EVERY) {
        return Ok(Json(view.clone()));
    }
    blocking(move || {
        let calibration = lock(&app.controller.rig.calibration).calibration.clone();
        let view = describe(&app, &calibration);
        *cache = Some((Instant::now(), view.clone()));
        Ok(Json(view))
    })
    .await
}

/// The face as it would be seen after `changes`, which are not saved.
async fn preview(State(app): State<App>, Body(changes): Body<Changes>) -> Result<Json<Value>, Failure> {
    let one_at_a_time = app.view.clone().lock_owned().await;
    blocking(move || {
        let _held = one_at_a_time;
        let source = lock(&app.controller.rig.calibration).source.clone();
        Ok(Json(describe(&app, &Calibration::parse(&source.edited(edit(changes)?)?)?)))
    })
    .await
}

async fn calibration(State(app): State<App>) -> Result<Json<Value>, Failure> {
    let source = lock(&app.controller.rig.calibration).source.clone();
    Ok(Json(json!({ "file": source.path().to_string_lossy(), "values": source.parse::<toml::Table>()? })))
}

async fn save(State(app): State<App>, Body(changes): Body<Changes>) -> Result<Json<Value>, Failure> {
    let controller = app.controller.clone();
    blocking(move || Ok(controller.rig.edit_calibration(edit(changes)?)?)).await?;
    calibration(State(app)).await
}

/// What the keys and values mean is checked afterwards, as for a file that a person has edited.
fn edit(changes: Changes) -> Result<impl FnOnce(&mut DocumentMut), Failure> {
    let convert = |(key, value): (String, Value)| match (key.split('.').count(), value.is_null(), to_toml(&value)) {
        (2, true, _) => Ok((key, None)),
        (2, _, Some(value)) => Ok((key, Some(value))),
        _ => Err(Failure::new("syntax", format!("{key:?} must be a key such as camera.exposure, with a plain value"))),
    };
    let changes: Vec<_> = changes.into_iter().map(convert).collect::<Result<_, _>>()?;
    Ok(|document: &mut DocumentMut| {
        for (key, value) in changes {
            match value {
                Some(value) => settings::set(document, &key, value),
                None => settings::unset(document, &key),
            }
        }
    })
}

fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::Bool(flag) => Some((*flag).into()),
        Value::Number(number) => number.as_i64().map(Into::into).or(number.as_f64().map(Into::into)),
        Value::String(text) => Some(text.into()),
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::Null | Value::Object(_) => None,
    }
}
