//! One moving part: how fast it goes, how far, and the positions that matter along its way.

use std::collections::BTreeMap;

use super::JointSettings;
use crate::settings::Invalid;

/// How far a turntable or a wrist may be from a quarter turn with the cube still square.
pub(super) const SQUARE_DEG: f64 = 3.0;

pub(super) fn nearest_square(angle_deg: f64) -> f64 {
    (angle_deg / 90.0).round() * 90.0
}

pub(super) fn is_square(angle_deg: f64) -> bool {
    (angle_deg - nearest_square(angle_deg)).abs() <= SQUARE_DEG
}

#[derive(Clone, Debug)]
pub(crate) struct Joint {
    pub name: String,
    pub speed_deg_s: f64,
    pub acceleration_deg_s2: f64,
    /// The wait after each of its moves.
    pub settle_ms: f64,
    /// How far a twist goes beyond its goal before it comes back: turning negative, and positive.
    pub overshoot_deg: [f64; 2],
    /// `None` for an endless joint.
    pub travel_deg: Option<[f64; 2]>,
    /// Named positions, in rising order. A joint that turns the cube by quarters has none.
    pub positions_deg: Vec<(&'static str, f64)>,
}

impl Joint {
    /// A joint with the pace of a common hobby servo under load, 0.2 s for 60 degrees.
    pub(super) fn servo(name: &str, travel_deg: [f64; 2], positions_deg: &[(&'static str, f64)]) -> Joint {
        Joint { settle_ms: 20.0, ..Joint::new(name, (300.0, 10_000.0), Some(travel_deg), positions_deg) }
    }

    pub(super) fn new(
        name: &str,
        (speed_deg_s, acceleration_deg_s2): (f64, f64),
        travel_deg: Option<[f64; 2]>,
        positions_deg: &[(&'static str, f64)],
    ) -> Joint {
        Joint {
            name: name.to_owned(),
            speed_deg_s,
            acceleration_deg_s2,
            settle_ms: 0.0,
            overshoot_deg: [0.0; 2],
            travel_deg,
            positions_deg: positions_deg.to_vec(),
        }
    }

    /// Whether it is a turntable or a wrist.
    pub fn turns_cube(&self) -> bool {
        self.positions_deg.is_empty()
    }

    /// The named position; the name is one that the mechanism gave this joint.
    pub fn position(&self, name: &str) -> f64 {
        self.positions_deg.iter().find(|(known, _)| *known == name).expect("the mechanism names its positions").1
    }

    /// The least and most that steps ever ask of it, overshoot included; `None` if it is endless.
    pub fn reach_deg(&self) -> Option<[f64; 2]> {
        let [least, most] = self.travel_deg?;
        Some(match (self.positions_deg.first(), self.positions_deg.last()) {
            (Some(first), Some(last)) => [first.1.min(0.0), last.1.max(0.0)],
            _ => [least - self.overshoot_deg[0], most + self.overshoot_deg[1]],
        })
    }

    /// The joint with the config's changes.
    pub(super) fn configured(mut self, all: &BTreeMap<String, JointSettings>) -> Result<Joint, Invalid> {
        let Some(settings) = all.get(&self.name) else { return Ok(self) };
        let table = format!("joints.{}", self.name);
        let key = |name: &str| format!("{table}.{name}");
        for (name, given, value, least, most) in [
            ("speed_deg_s", settings.speed_deg_s, &mut self.speed_deg_s, 10.0, 20_000.0),
            ("acceleration_deg_s2", settings.acceleration_deg_s2, &mut self.acceleration_deg_s2, 50.0, 1e6),
            ("settle_ms", settings.settle_ms, &mut self.settle_ms, 0.0, 2_000.0),
        ] {
            *value = given.unwrap_or(*value);
            Invalid::unless_within(&key(name), *value, least, most)?;
        }
        if let Some(overshoot) = settings.overshoot_deg {
            if !self.turns_cube() {
                return Err(Invalid::new(key("overshoot_deg"), "applies only to a turntable or a wrist; remove it"));
            }
            overshoot.iter().try_for_each(|&deg| Invalid::unless_within(&key("overshoot_deg"), deg, 0.0, 20.0))?;
            self.overshoot_deg = overshoot;
        }
        if let Some([least, most]) = settings.travel_deg {
            if self.turns_cube() {
                let reason = "is not set here; use `robot.turntable_travel_deg` or `robot.wrist_travel_deg`";
                return Err(Invalid::new(key("travel_deg"), reason));
            }
            Invalid::unless_within(&key("travel_deg"), least, -3_600.0, 0.0)?;
            Invalid::unless_within(&key("travel_deg"), most, 0.0, 3_600.0)?;
            self.travel_deg = settings.travel_deg;
        }
        self.move_positions(&key("positions_deg"), &settings.positions_deg)?;
        Ok(self)
    }

    fn move_positions(&mut self, table: &str, changes: &BTreeMap<String, f64>) -> Result<(), Invalid> {
        let usual = self.positions_deg.clone();
        Invalid::unless_known(table, changes.keys(), usual.iter().map(|(name, _)| *name))?;
        let [least, most] = self.travel_deg.unwrap_or_default();
        let mut below = None;
        for (name, position) in &mut self.positions_deg {
            let was = *position;
            *position = changes.get(*name).copied().unwrap_or(was);
            let fault = if !(least..=most).contains(position) {
                format!("outside the joint's `travel_deg` of {least} to {most}")
            } else if *position * was <= 0.0 {
                format!("but must be {} 0, where the joint rests", if was > 0.0 { "above" } else { "below" })
            } else if let Some((other, _)) = below.filter(|&(_, other)| other >= *position) {
                format!("but must be above `{other}`")
            } else {
                below = Some((*name, *position));
                continue;
            };
            return Err(Invalid::new(format!("{table}.{name}"), format!("is {position}, {fault}")));
        }
        Ok(())
    }
}
