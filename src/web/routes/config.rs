//! The routes that change the config. The service runs the programs that a config names, so no such
//! text is ever taken from a request: it may only keep those on file, or pick those of a preset.

use std::path::Path;

use axum::Json;
use axum::extract::State;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use toml_edit::DocumentMut;

use crate::access::check_listen;
use crate::config::presets::PRESETS;
use crate::config::{
    Changes, Config, Replacement, cubotino, positions, revision_of, same_settings, tables, with_listen,
};
use crate::daemon::State as RobotState;
use crate::error::{Code, Failure, Problem};
use crate::settings::{Source, suggest};
use crate::web::server::request::{App, Body, blocking};
use crate::web::server::route::Route;

/// The longest config, with room for JSON's escapes.
const MOST_BYTES: usize = 512 * 1024;
/// No key of a config lies deeper.
const MOST_PARTS: usize = 6;

/// What is to become of the config. With nothing in it, that is the file as it is, with any edit by hand.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Edit {
    text: Option<String>,
    /// A preset's name. `[web]` stays as it is.
    preset: Option<String>,
    /// The text of a CUBOTino's servo settings, for its preset.
    cubotino: Option<String>,
    /// Goes back by one change, up to 20 times.
    undo: bool,
    /// Takes back an undo.
    redo: bool,
    /// Takes back an edit by hand that is not in force.
    restore: bool,
    /// Made after any of those. By themselves they leave an edit by hand as it is, and out of force.
    changes: Option<Changes>,
    /// The `revision` that the edit began from. A whole text is refused if the file has changed since, and `changes`
    /// by themselves if one of their keys has.
    revision: Option<String>,
}

/// The config on file. Its `text` is `null` while there is none.
#[derive(Serialize, JsonSchema)]
struct ConfigFile {
    file: String,
    text: Option<String>,
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    values: Option<toml::Table>,
    revision: String,
    /// The robot runs with just what a restart would give it.
    in_force: bool,
    edited_by_hand: bool,
    can_undo: bool,
    can_redo: bool,
    uses_board: Option<bool>,
    cameras: Option<Vec<String>>,
}

/// Says that a joint stands at one of its positions.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Position {
    joint: String,
    name: String,
}

pub(crate) fn routes() -> Vec<Route> {
    let with_edit = |route: Route| route.up_to_bytes(MOST_BYTES);
    vec![
        Route::get("config", "The config on file, and whether it is in force", read),
        with_edit(Route::post("config", "Checks a config, saves it, and puts it in force", save)),
        with_edit(Route::post("config/check", "Checks a config, and saves nothing", check)),
        Route::post("config/position", "Saves where a joint stands as one of its positions", position),
    ]
}

/// Every program that some tables name, each with its arguments.
fn commands(tables: &toml::Table) -> Vec<&toml::Value> {
    let within = tables.values().filter_map(toml::Value::as_table).flat_map(commands);
    tables.get("command").filter(|command| !command.is_table()).into_iter().chain(within).collect()
}

/// What only a person at the robot's own computer may change, and what they have written there.
struct Limits<'a> {
    app: &'a App,
    /// The texts that may be built upon: the file, the config in force and, for Undo and Redo, the one to go to.
    trusted: Vec<toml::Table>,
}

impl Limits<'_> {
    fn of(app: &App) -> Result<Limits<'_>, Failure> {
        let store = &app.controller.store;
        Ok(Limits { app, trusted: store.on_file()?.iter().chain(&store.accepted_text()).map(tables).collect() })
    }

    fn allow(&self, new: &Config) -> Result<(), Failure> {
        let file = self.app.controller.store.file().display();
        let refuse = |what: &str| {
            Err(Failure::new(Code::Forbidden, format!("{what}; edit {file} by hand")).named(Problem::OnlyByHand))
        };
        let wanted = tables(&new.description.source);
        let shipped = PRESETS.map(|(name, text)| tables(&Source::new(name, text)));
        let known: Vec<_> = shipped.iter().chain(&self.trusted).flat_map(commands).collect();
        if commands(&wanted).iter().any(|command| !known.contains(command)) {
            return refuse("the page can only pick among the commands that cubebot ships");
        }
        let calibration = |tables: &toml::Table| tables.get("vision")?.get("calibration").cloned();
        let is_usual = new.description.vision.calibration == Path::new("calibration.toml");
        if !is_usual && self.trusted.iter().all(|before| calibration(before) != calibration(&wanted)) {
            return refuse("the page cannot move `vision.calibration`, which the robot writes");
        }
        let is_trusted = |key: &str| {
            let token = |tables: &toml::Table| tables.get("web")?.get(key).cloned();
            token(&wanted).is_none() || self.trusted.iter().any(|before| token(before) == token(&wanted))
        };
        if !(is_trusted("token") && is_trusted("visitor_token")) {
            let message = "tokens are not kept in the config; `sudo cubebot link --new-token` makes the owner's, and the \
                           Kiosk view the visitors'";
            return Err(Failure::new(Code::Forbidden, message).named(Problem::OnlyByHand));
        }
        Ok(())
    }

    /// The config that a whole `text` makes. The page stays where it is, so that no edit shuts it out.
    fn config_of(&mut self, replacement: &Replacement, text: Source, changes: &Changes) -> Result<Config, Failure> {
        if let Replacement::Undo | Replacement::Redo = replacement {
            self.trusted.push(tables(&text));
        }
        let store = &self.app.controller.store;
        // A fault of the text's own is told by the check that follows.
        let mut source = text.edited(changes.edit(1..=MOST_PARTS)?).unwrap_or(text);
        let listen = store.accepted().map_or(self.app.access.listen(), |config| config.web.listen);
        if Config::web_of(&source).is_ok_and(|web| web.listen != listen) && !source.has_no_key() {
            source = with_listen(&source, listen)?;
        }
        let config = Config::parse_fully(&Source::given(store.file(), source.text())?)?;
        self.allow(&config).map(|()| config)
    }
}

fn preset(file: &Path, name: &str, cubotino: Option<&str>) -> Result<Source, Failure> {
    let unknown = || format!("there is no preset {name:?}; {}", suggest(name, &PRESETS.map(|(name, _)| name)));
    let (_, text) =
        PRESETS.iter().find(|(known, _)| *known == name).ok_or_else(|| Failure::new(Code::Syntax, unknown()))?;
    let source = Source::new(file, text);
    cubotino.map_or(Ok(source.clone()), |settings| cubotino::take_over_text(&source, "the uploaded file", settings))
}

impl Edit {
    /// `None` if it only changes some keys.
    fn replacement(&self, file: &Path) -> Result<Option<Replacement>, Failure> {
        Ok(Some(match (&self.text, &self.preset, &self.cubotino, self.undo, self.redo) {
            (None, None, None, false, false) if self.restore => Replacement::Accepted,
            (None, None, None, false, false) if self.changes.is_some() => return Ok(None),
            (None, None, None, false, false) => Replacement::File,
            (Some(text), None, None, false, false) => Replacement::Text(Source::given(file, text)?),
            (None, Some(name), settings, false, false) => Replacement::Text(preset(file, name, settings.as_deref())?),
            (None, None, None, true, false) => Replacement::Undo,
            (None, None, None, false, true) => Replacement::Redo,
            _ => {
                let message = "give one of `text`, `preset`, `undo` and `redo`; `cubotino` goes with `preset`";
                return Err(Failure::new(Code::Syntax, message));
            }
        }))
    }

    /// Saves the edit if it `is_meant`, and otherwise gives the config that it would make.
    fn carry_out(self, app: &App, is_meant: bool) -> Result<Option<Config>, Failure> {
        let store = &app.controller.store;
        let mut limits = Limits::of(app)?;
        let revision = self.revision.as_deref();
        let replacement = self.replacement(store.file())?;
        let mut changes = self.changes.unwrap_or_default();
        if let Some(replacement) = replacement {
            let mut finish = |text| limits.config_of(&replacement, text, &changes);
            return match is_meant {
                true => store.replace(&replacement, revision, finish).map(|()| None),
                false => finish(store.try_replacement(&replacement, revision)?).map(Some),
            };
        }
        changes.0.retain(|key, _| !["web", "web.listen"].contains(&key.as_str()));
        let edit = changes.edit(1..=MOST_PARTS)?;
        let change = |document: &mut DocumentMut| {
            edit(document);
            Ok(())
        };
        let since = revision.map(|revision| store.text_of(revision)).transpose()?;
        match is_meant {
            true => store.change(since.as_ref(), change, |config| limits.allow(config)).map(|()| None),
            false => {
                store.try_change(since.as_ref(), change).and_then(|config| limits.allow(&config).map(|()| Some(config)))
            }
        }
    }
}

fn describe(app: &App, source: Option<&Source>) -> Json<ConfigFile> {
    let store = &app.controller.store;
    let config = source.and_then(|source| Config::parse(source).ok());
    let in_force = |config: &Config| {
        let has_its_address = store.accepted().is_some_and(|accepted| accepted.web.listen == config.web.listen);
        app.controller.is_in_force(&config.description.source) && has_its_address && check_listen(config).is_ok()
    };
    let robot = config.as_ref().map(|config| &config.description);
    let [can_undo, can_redo] = store.can_undo_and_redo();
    Json(ConfigFile {
        file: store.file().to_string_lossy().into_owned(),
        text: source.map(|source| source.text().to_owned()),
        values: source.map(tables),
        revision: revision_of(source),
        in_force: config.as_ref().is_some_and(in_force),
        edited_by_hand: source.zip(store.accepted_text()).is_some_and(|(it, accepted)| !same_settings(it, &accepted)),
        can_undo,
        can_redo,
        uses_board: robot.map(|robot| robot.wiring.uses_board()),
        cameras: robot.map(|robot| robot.cameras.iter().map(|camera| camera.name.clone()).collect()),
    })
}

fn describe_file(app: &App) -> Result<Json<ConfigFile>, Failure> {
    Ok(describe(app, app.controller.store.on_file()?.as_ref()))
}

async fn read(State(app): State<App>) -> Result<Json<ConfigFile>, Failure> {
    blocking(move || describe_file(&app)).await
}

async fn check(State(app): State<App>, Body(edit): Body<Edit, MOST_BYTES>) -> Result<Json<ConfigFile>, Failure> {
    blocking(move || {
        let config = edit.carry_out(&app, false)?;
        Ok(describe(&app, config.as_ref().map(|config| &config.description.source)))
    })
    .await
}

async fn save(State(app): State<App>, Body(edit): Body<Edit, MOST_BYTES>) -> Result<Json<ConfigFile>, Failure> {
    blocking(move || {
        edit.carry_out(&app, true)?;
        app.controller.apply_saved_settings();
        describe_file(&app)
    })
    .await
}

async fn position(
    State(app): State<App>,
    Body(Position { joint, name }): Body<Position>,
) -> Result<Json<ConfigFile>, Failure> {
    let rig = app.controller.rig()?;
    let status = app.controller.status();
    let joint = rig.description.joint_named(&joint)?;
    let at_deg = status.joints.get(&rig.description.mechanism().joints()[joint].name).copied();
    let Some(at_deg) = at_deg.filter(|_| !matches!(status.state, RobotState::Busy | RobotState::Fault)) else {
        let message = format!("not while the state is {}; the joint must stand still", status.state);
        return Err(Failure::new(Code::State, message));
    };
    blocking(move || {
        let change = |document: &mut DocumentMut| positions::write(document, &rig.description, (joint, at_deg), &name);
        app.controller.store.change(None, change, |_| Ok(()))?;
        app.controller.apply_saved_settings();
        describe_file(&app)
    })
    .await
}
