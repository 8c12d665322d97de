//! The `[camera]` table of the config.

use serde::Deserialize;

use crate::settings::{Invalid, Whole, word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum CameraKind {
    #[default]
    V4l,
    Command,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(untagged, expecting = "a camera's number, or its path in quotes")]
pub(crate) enum DeviceName {
    Number(Whole<u32>),
    Path(String),
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CameraSettings {
    #[serde(deserialize_with = "word")]
    pub kind: CameraKind,
    device: DeviceName,
    pub command: Vec<String>,
    pub width: Whole<u32>,
    pub height: Whole<u32>,
    pub fps: Whole<u32>,
    /// The longest that a frame takes to arrive.
    pub latency_ms: f64,
}

impl Default for CameraSettings {
    fn default() -> CameraSettings {
        CameraSettings {
            kind: CameraKind::default(),
            device: DeviceName::Number(Whole(0)),
            command: Vec::new(),
            width: Whole(640),
            height: Whole(480),
            fps: Whole(30),
            latency_ms: 100.0,
        }
    }
}

impl CameraSettings {
    /// The webcam's device file, or a link to it.
    pub fn device_path(&self) -> String {
        match &self.device {
            DeviceName::Number(number) => format!("/dev/video{}", number.0),
            DeviceName::Path(number) if number.parse::<u32>().is_ok() => format!("/dev/video{number}"),
            DeviceName::Path(path) => path.clone(),
        }
    }

    pub fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("camera.width", self.width.0.into(), 160.0, 4096.0)?;
        Invalid::unless_within("camera.height", self.height.0.into(), 120.0, 4096.0)?;
        Invalid::unless_within("camera.fps", self.fps.0.into(), 2.0, 240.0)?;
        Invalid::unless_within("camera.latency_ms", self.latency_ms, 0.0, 5_000.0)?;
        let reason = match (self.kind, self.command.first()) {
            (CameraKind::V4l, Some(_)) => "is set, but the camera's kind is \"v4l\"; set `kind = \"command\"` too",
            (CameraKind::Command, None) => "is missing; give the program and its arguments as a list of strings",
            _ => return Ok(()),
        };
        Err(Invalid::new("camera.command", reason))
    }
}
