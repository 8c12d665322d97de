//! Makes a GRBL board's settings those of the config.

use super::session::{Firmware, Session};
use crate::hardware::drivers::axes::{Axes, Axis};
use crate::hardware::drivers::driver::MotorError;
use crate::hardware::links::line::number;

/// What FluidNC calls the settings 100, 110 and 120.
const AXIS_KEYS: [&str; 3] = ["steps_per_mm", "max_rate_mm_per_min", "acceleration_mm_per_sec2"];

impl Session {
    /// Writes the settings that differ from the config, and only those: EEPROM wears out.
    pub fn configure(&mut self, axes: &Axes, homes_on_limits: bool) -> Result<(), MotorError> {
        // Reports in machine coordinates and millimetres, and no soft limits.
        let mut wanted = vec![(10, 1.0), (13, 0.0), (20, 0.0)];
        wanted.extend(homes_on_limits.then_some((21, 0.0)));
        if self.firmware != Firmware::FluidNc {
            // Motors that hold between moves, no inverted direction, and no homing lock.
            wanted.extend([(1, 255.0), (3, 0.0), (22, 0.0)]);
        }
        // Without it grblHAL refuses to sleep, which is the only way to slack motors.
        wanted.extend((self.firmware == Firmware::GrblHal).then_some((62, 1.0)));
        for axis in &axes.all {
            let joint = &axes.joints[axis.joint];
            let values = [axis.steps_per_degree, joint.speed_deg_s * 60.0, joint.acceleration_deg_s2];
            wanted.extend([100, 110, 120].into_iter().zip(values).map(|(base, value)| (base + axis.index, value)));
        }
        let present = self.command("$$")?.settings;
        if let Some(axis) = axes.all.iter().find(|axis| !present.contains_key(&(100 + axis.index).to_string())) {
            return Err(axis.missing(&axes.joints));
        }
        match (axes.junction_deviation(), self.firmware) {
            (Some(units), Firmware::FluidNc) => drop(self.command(&format!("$/junction_deviation_mm={units}"))?),
            (units, _) => wanted.extend(units.map(|units| (11, units))),
        }
        for (setting, value) in wanted {
            let lines = match present.get(&setting.to_string()).and_then(|text| text.parse::<f64>().ok()) {
                Some(mask) if setting == 10 && mask % 2.0 == 1.0 => continue,
                Some(now) if (now - value).abs() <= 0.0006 + value * 1e-6 => continue,
                None if setting < 100 => continue,
                _ if self.firmware == Firmware::FluidNc && setting >= 20 => by_path(axes, setting, value),
                _ => vec![format!("${setting}={}", number(value))],
            };
            for line in lines {
                tracing::info!("setting {line} on the board");
                self.command(&line)?;
            }
        }
        match self.firmware {
            Firmware::FluidNc => self.command("$/stepping/idle_ms=255").map(drop),
            _ => self.clear_startup_lines(),
        }
    }

    /// They would run, and could move a joint, at every reset.
    fn clear_startup_lines(&mut self) -> Result<(), MotorError> {
        let lines = self.command("$N")?.settings;
        for (name, line) in
            lines.into_iter().filter(|(name, line)| !line.is_empty() && matches!(&name[..], "N0" | "N1"))
        {
            tracing::warn!("clearing the board's start-up line ${name}={line:?}, which could move the joints");
            self.command(&format!("${name}="))?;
        }
        Ok(())
    }
}

/// FluidNC's numbered settings are read-only, but it takes the paths of its config.yaml until it restarts.
fn by_path(axes: &Axes, setting: usize, value: f64) -> Vec<String> {
    let path = |axis: &Axis, key: &str| format!("$/axes/{}/{key}", axis.letter().to_lowercase());
    let axes = axes.all.iter();
    match setting {
        20 => axes.map(|axis| path(axis, "soft_limits=false")).collect(),
        21 => axes.map(|axis| path(axis, "motor0/hard_limits=false")).collect(),
        _ => {
            let key = format!("{}={}", AXIS_KEYS[setting / 10 % 10], number(value));
            axes.filter(|axis| axis.index == setting % 10).map(|axis| path(axis, &key)).collect()
        }
    }
}
