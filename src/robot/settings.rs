//! The `[robot]` and `[joints.NAME]` tables of the config.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::settings::{Invalid, Whole, word};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    #[default]
    Turntable,
    Cubotino,
    TwoGrippers,
    FourGrippers,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RobotSettings {
    #[serde(deserialize_with = "word")]
    pub mechanism: Kind,
    pub turntable_travel_deg: Option<[f64; 2]>,
    pub wrist_travel_deg: Option<[f64; 2]>,
    /// Measured times, which replace the computed ones when plans are compared.
    pub step_ms: BTreeMap<String, Whole<u32>>,
    pub speed_percent: f64,
    pub overlap: bool,
    pub release_after_s: f64,
}

impl Default for RobotSettings {
    fn default() -> RobotSettings {
        RobotSettings {
            mechanism: Kind::default(),
            turntable_travel_deg: None,
            wrist_travel_deg: None,
            step_ms: BTreeMap::new(),
            speed_percent: 100.0,
            overlap: true,
            // The idle time after which Klipper releases a printer's motors.
            release_after_s: 600.0,
        }
    }
}

impl RobotSettings {
    pub(super) fn check(&self) -> Result<(), Invalid> {
        Invalid::unless_within("robot.speed_percent", self.speed_percent, 1.0, 100.0)?;
        Invalid::unless_within("robot.release_after_s", self.release_after_s, 0.0, 86_400.0)?;
        let (foreign, given) = match self.mechanism {
            Kind::Turntable | Kind::Cubotino => ("wrist", self.wrist_travel_deg),
            Kind::TwoGrippers | Kind::FourGrippers => ("turntable", self.turntable_travel_deg),
        };
        match given {
            None => Ok(()),
            Some(_) => Err(Invalid::new(
                format!("robot.{foreign}_travel_deg"),
                format!("is set, but this mechanism has no {foreign}; remove it or change `robot.mechanism`"),
            )),
        }
    }
}

/// What the config changes about one joint; the mechanism supplies the rest.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct JointSettings {
    pub speed_deg_s: Option<f64>,
    pub acceleration_deg_s2: Option<f64>,
    pub settle_ms: Option<f64>,
    pub overshoot_deg: Option<[f64; 2]>,
    pub travel_deg: Option<[f64; 2]>,
    pub positions_deg: BTreeMap<String, f64>,
}

/// The quarter turns from rest, least and most, that lie within `travel`.
pub(super) fn quarters_within(key: &str, [least, most]: [f64; 2], limit: f64) -> Result<[i32; 2], Invalid> {
    Invalid::unless_within(key, least, -limit, 0.0)?;
    Invalid::unless_within(key, most, 0.0, limit)?;
    let quarters = [(least / 90.0).ceil() as i32, (most / 90.0).floor() as i32];
    match quarters {
        [0, 0] => Err(Invalid::new(key, "leaves no room for a quarter turn; it must reach -90 or 90")),
        _ => Ok(quarters),
    }
}
