//! Assembles and cross-checks the settings that each module defines.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::files;
use crate::hardware::camera::CameraSettings;
use crate::hardware::motors::{BoardSettings, Claims, MotorSettings, Pca9685Settings, Wiring};
use crate::hardware::panel::PinSettings;
use crate::pipeline::{self, RecordSettings, SolverSettings, VisionSettings};
use crate::robot::{JointSettings, Mechanism, RobotSettings};
use crate::settings::{Invalid, SettingsError, Source, Whole};
use crate::solve::{Engine, TableOptions};
use crate::web::WebSettings;

/// Where the package keeps the config.
pub(crate) const SYSTEM_CONFIG: &str = "/etc/cubebot/cubebot.toml";

/// The newest format that this release reads.
const VERSION: u32 = 1;

/// Each preset's name and text. The first is the reference robot.
pub(crate) const PRESETS: [(&str, &str); 6] = [
    ("cubebot", include_str!("../config/cubebot.toml")),
    ("cubotino", include_str!("../config/cubotino.toml")),
    ("two-grippers", include_str!("../config/two-grippers.toml")),
    ("four-grippers", include_str!("../config/four-grippers.toml")),
    ("marlin", include_str!("../config/marlin.toml")),
    ("gpio-steppers", include_str!("../config/gpio-steppers.toml")),
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct File {
    version: Option<Whole<u32>>,
    robot: RobotSettings,
    joints: BTreeMap<String, JointSettings>,
    motors: BTreeMap<String, MotorSettings>,
    board: BoardSettings,
    pca9685: Pca9685Settings,
    camera: CameraSettings,
    vision: VisionSettings,
    solver: SolverSettings,
    records: RecordSettings,
    button: Option<PinSettings>,
    light: Option<PinSettings>,
    web: WebSettings,
}

/// A robot's whole description, known to be workable.
#[derive(Clone)]
pub(crate) struct Config {
    pub source: Source,
    pub robot: RobotSettings,
    pub mechanism: Arc<Mechanism>,
    pub wiring: Wiring,
    pub camera: CameraSettings,
    pub vision: VisionSettings,
    pub solver: SolverSettings,
    pub records: RecordSettings,
    pub button: Option<PinSettings>,
    pub light: Option<PinSettings>,
    pub web: WebSettings,
    /// The calibration file, which need not exist.
    pub calibration: PathBuf,
}

impl Config {
    pub fn load(path: &Path) -> Result<Config, SettingsError> {
        Config::parse(Source::read(path)?)
    }

    /// The file at `path`, or else the reference robot.
    pub fn load_or_reference(path: Option<&Path>) -> Result<Config, SettingsError> {
        path.map_or_else(|| Config::parse(Source::new("cubebot.toml", PRESETS[0].1)), Config::load)
    }

    /// The `[web]` table, whatever is wrong with the other ones.
    pub fn web_only(path: &Path) -> Result<WebSettings, SettingsError> {
        #[derive(Deserialize)]
        struct WebOnly {
            #[serde(default)]
            web: WebSettings,
        }
        Source::read(path)?.parse().map(|file: WebOnly| file.web)
    }

    pub fn parse(source: Source) -> Result<Config, SettingsError> {
        Config::assemble(source.parse()?, source.clone()).map_err(|invalid| source.locate(&invalid))
    }

    fn assemble(file: File, source: Source) -> Result<Config, Invalid> {
        if let Some(Whole(version)) = file.version.filter(|version| version.0 > VERSION) {
            return Err(Invalid::new("version", format!("is {version}, and this cubebot reads {VERSION}; upgrade it")));
        }
        let mechanism = Mechanism::new(&file.robot, &file.joints)?;
        let mut claims = Claims::default();
        let wiring =
            Wiring::new((file.robot.mechanism, &mechanism), file.board, file.pca9685, &file.motors, &mut claims)?;
        for (key, settings) in [("button.pin", file.button), ("light.pin", file.light)] {
            settings.map(|settings| claims.pin(settings.pin, key)).transpose()?;
        }
        file.camera.check()?;
        file.vision.check()?;
        file.solver.check()?;
        file.records.check()?;
        file.web.check()?;
        Ok(Config {
            calibration: source.path().parent().unwrap_or(Path::new("")).join(&file.vision.calibration),
            source,
            robot: file.robot,
            mechanism: Arc::new(mechanism),
            wiring,
            camera: file.camera,
            vision: file.vision,
            solver: file.solver,
            records: file.records,
            button: file.button,
            light: file.light,
            web: file.web,
        })
    }

    pub fn table_options(&self) -> TableOptions {
        TableOptions { folder: Some(files::cache_folder()), memory_mb: self.solver.memory_mb.map(|mb| mb.0) }
    }

    /// A solver that minimises this robot's time.
    pub fn engine(&self) -> Engine {
        Engine::new(pipeline::costs(&self.mechanism), self.table_options())
    }
}
