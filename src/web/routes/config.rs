//! The routes that change the config. The service runs the programs that a config names, so no such
//! text is ever taken from a request: it may only keep those on file, or pick those of a preset.

use std::path::Path;

use axum::Json;
use axum::extract::State;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::changes::Changes;
use crate::app::site::Site;
use crate::config::file::Config;
use crate::config::presets::PRESETS;
use crate::config::{cubotino, positions};
use crate::daemon::State as RobotState;
use crate::error::{Code, Failure};
use crate::settings::{self, Source, suggest};
use crate::web::server::request::{App, Body, Robot, blocking};
use crate::web::server::route::Route;

/// The longest config, with room for JSON's escapes.
const MOST_BYTES: usize = 512 * 1024;
/// No key of a config lies deeper.
const MOST_PARTS: usize = 6;

/// What is to become of the config. With none of `text`, `preset` and `undo`, it is the file as it is.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Edit {
    text: Option<String>,
    /// A preset's name. `[web]` stays as it is.
    preset: Option<String>,
    /// The text of a CUBOTino's servo settings, for its preset.
    cubotino: Option<String>,
    /// Goes back to the file as it was before its last change.
    undo: bool,
    /// Made after any of those.
    changes: Changes,
    /// The `revision` that the edit began from. It is refused if the file has changed since.
    revision: Option<String>,
}

/// Says that a joint stands at one of its positions.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Position {
    joint: String,
    name: String,
}

pub(crate) fn routes() -> Vec<Route> {
    let with_edit = |route: Route| route.takes::<Edit>().up_to_bytes(MOST_BYTES);
    vec![
        Route::get("config", "The config on file, and whether it is in force", read),
        with_edit(Route::post("config", "Checks a config, saves it, and has the robot take it up", save)),
        with_edit(Route::post("config/check", "Checks a config, and saves nothing", check)),
        Route::post("config/position", "Saves where a joint stands as one of its positions", position)
            .takes::<Position>(),
    ]
}

fn revision(source: Option<&Source>) -> String {
    format!("{:016x}", xxh3_64(source.map_or("", Source::text).as_bytes()))
}

fn tables(source: &Source) -> toml::Table {
    source.parse().unwrap_or_default()
}

/// Every program that some tables name, each with its arguments.
fn commands(tables: &toml::Table) -> Vec<&toml::Value> {
    let within = tables.values().filter_map(toml::Value::as_table).flat_map(commands);
    tables.get("command").filter(|command| !command.is_table()).into_iter().chain(within).collect()
}

/// Refuses what only a person at the file may change.
fn guard(site: &Site, new: &Config, on_file: Option<&Source>) -> Result<(), Failure> {
    let refuse =
        |what: &str| Err(Failure::new(Code::Forbidden, format!("{what}; edit {} by hand", site.file.display())));
    let wanted = tables(&new.description.source);
    let before = on_file.map(tables).unwrap_or_default();
    let shipped = PRESETS.map(|(name, text)| tables(&Source::new(name, text)));
    let known: Vec<_> = shipped.iter().chain([&before]).flat_map(commands).collect();
    if commands(&wanted).iter().any(|command| !known.contains(command)) {
        return refuse("the page can only pick among the commands that cubebot ships");
    }
    let calibration = |tables: &toml::Table| tables.get("vision")?.get("calibration").cloned();
    let is_usual = new.description.vision.calibration == Path::new("calibration.toml");
    if !is_usual && calibration(&wanted) != calibration(&before) {
        return refuse("the page cannot move `vision.calibration`, which the robot writes");
    }
    Ok(())
}

/// `source` with the address and the token that the page is reached by, so that no edit shuts it out.
fn reachable(site: &Site, source: Source, on_file: Option<&Source>) -> Result<Source, Failure> {
    let web = site.web();
    let read = |source: &Source| Config::web_of(source).ok();
    let wanted = on_file.and_then(read).map_or((web.listen, web.token), |web| (web.listen, web.token));
    // A fault of its own is told by the check that follows.
    if read(&source).is_none_or(|web| (web.listen, web.token) == wanted) {
        return Ok(source);
    }
    Ok(source.edited(|document| {
        settings::set(document, "web.listen", wanted.0.to_string());
        match wanted.1 {
            Some(token) => settings::set(document, "web.token", token),
            None => settings::unset(document, "web.token"),
        }
    })?)
}

fn preset(site: &Site, name: &str, cubotino: Option<&str>) -> Result<Source, Failure> {
    let unknown = || format!("there is no preset {name:?}; {}", suggest(name, &PRESETS.map(|(name, _)| name)));
    let (_, text) =
        PRESETS.iter().find(|(known, _)| *known == name).ok_or_else(|| Failure::new(Code::Syntax, unknown()))?;
    let source = Source::new(&site.file, text);
    cubotino.map_or(Ok(source.clone()), |settings| cubotino::take_over_text(&source, "the uploaded file", settings))
}

/// The config that `edit` would make.
fn make(site: &Site, edit: Edit, on_file: Option<Source>) -> Result<Config, Failure> {
    let missing = |what: &str| Failure::new(Code::State, format!("there is no {what} yet"));
    if edit.revision.is_some_and(|began_from| began_from != revision(on_file.as_ref())) {
        return Err(Failure::new(Code::State, "the file has changed since this edit began; load it again"));
    }
    let source = match (&edit.text, &edit.preset, &edit.cubotino, edit.undo) {
        (Some(text), None, None, false) => Source::given(&site.file, text)?,
        (None, Some(name), settings, false) => preset(site, name, settings.as_deref())?,
        (None, None, None, false) => on_file.clone().ok_or_else(|| missing("config"))?,
        (None, None, None, true) => {
            let earlier = Source::read_if_present(&Source::backup_of(&site.file))?;
            Source::new(&site.file, earlier.ok_or_else(|| missing("earlier config"))?.text())
        }
        _ => {
            return Err(Failure::new(
                Code::Syntax,
                "give one of `text`, `preset` and `undo`; `cubotino` goes with `preset`",
            ));
        }
    };
    let changed = source
        .edited(edit.changes.edit(1..=MOST_PARTS)?)
        .map_or(Ok(source), |it| Source::given(&site.file, it.text()))?;
    // An emptied file is refused for that, before `[web]` is put into it.
    let source = if changed.has_no_key() { changed } else { reachable(site, changed, on_file.as_ref())? };
    let config = Config::parse_fully(&source)?;
    guard(site, &config, on_file.as_ref()).map(|()| config)
}

fn describe(site: &Site, source: Option<&Source>) -> Json<Value> {
    let robot = source.and_then(|source| Config::parse(source).ok()).map(|config| config.description);
    Json(json!({
        "file": site.file.to_string_lossy(),
        "text": source.map(Source::text),
        "values": source.map(tables),
        "revision": revision(source),
        "in_force": source.is_some_and(|source| site.is_in_force(source)),
        "can_undo": Source::backup_of(&site.file).exists(),
        "uses_board": robot.as_ref().map(|robot| robot.wiring.uses_board()),
        "cameras": robot.as_ref().map(|robot| Vec::from_iter(robot.cameras.iter().map(|camera| &camera.name))),
    }))
}

async fn read(State(App { site, .. }): State<App>) -> Result<Json<Value>, Failure> {
    blocking(move || Ok(describe(&site, Source::read_if_present(&site.file)?.as_ref()))).await
}

async fn check(
    State(App { site, .. }): State<App>,
    Body(edit): Body<Edit, MOST_BYTES>,
) -> Result<Json<Value>, Failure> {
    blocking(move || {
        let config = make(&site, edit, Source::read_if_present(&site.file)?)?;
        Ok(describe(&site, Some(&config.description.source)))
    })
    .await
}

async fn save(State(app): State<App>, Body(edit): Body<Edit, MOST_BYTES>) -> Result<Json<Value>, Failure> {
    let site = app.site.clone();
    blocking(move || site.save(|on_file| make(&site, edit, on_file))).await?;
    read(State(app)).await
}

async fn position(
    State(app): State<App>,
    Robot(controller): Robot,
    Body(Position { joint, name }): Body<Position>,
) -> Result<Json<Value>, Failure> {
    let site = app.site.clone();
    let status = controller.status();
    if matches!(status.state, RobotState::Busy | RobotState::Fault) {
        return Err(Failure::new(
            Code::State,
            format!("not while the state is {}; the joint must stand still", status.state),
        ));
    }
    let robot = controller.description().clone();
    let mut written = Ok(());
    let joint = robot.joint_named(&joint)?;
    let at_deg = status.joints[&robot.mechanism().joints()[joint].name];
    let change = move |on_file: Option<Source>| {
        let source = on_file.unwrap_or_else(|| robot.source.clone());
        let source = source.edited(|document| written = positions::write(document, &robot, (joint, at_deg), &name))?;
        written.and_then(|()| Config::parse_fully(&source))
    };
    blocking(move || site.save(change)).await?;
    read(State(app)).await
}
