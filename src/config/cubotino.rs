//! Takes over the servo settings that a CUBOTino's own program has stored.
//!
//! They are JSON with numbers or numbers in quotes. Keys begin with `t_` for the top cover and `b_`
//! for the holder at the bottom, and a position runs from -1 at the least pulse width to 1 at the greatest.

use std::path::Path;

use serde_json::{Map, Value};
use toml_edit::{Array, DocumentMut};

use super::file::Config;
use crate::error::{Code, Failure};
use crate::files;
use crate::robot::Joint;
use crate::settings::{Source, set};

const MAX_BYTES: u64 = 64 * 1024;

/// Keys that were one until April 2023, and that one.
const FORMER: [(&str, &str); 4] = [
    ("b_rel_CW", "b_extra_sides"),
    ("b_rel_CCW", "b_extra_sides"),
    ("b_extra_home_CW", "b_extra_home"),
    ("b_extra_home_CCW", "b_extra_home"),
];

/// The shortest time of a stroke, and so the fastest that a joint is set to.
const QUICKEST_S: f64 = 0.05;
/// Its program leaves all ramping to the servo; this makes ours a few milliseconds.
const ACCELERATION_DEG_S2: f64 = 100_000.0;

struct Stored(Map<String, Value>);

impl Stored {
    fn number(&self, key: &str, [least, most]: [f64; 2]) -> Result<f64, String> {
        let former = FORMER.iter().find(|(new, _)| *new == key).and_then(|(_, old)| self.0.get(*old));
        let Some(value) = self.0.get(key).or(former) else {
            return Err(format!("has no `{key}`; give the file whose name has `servo_settings` in it"));
        };
        let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
        let wrong = || {
            format!(
                "has {:.40} for `{key}`, which must be a number from {least} to {most}, with a decimal point",
                value.to_string()
            )
        };
        number.filter(|number| (least..=most).contains(number)).ok_or_else(wrong)
    }

    fn seconds(&self, key: &str) -> Result<f64, String> {
        self.number(key, [0.0, 5.0])
    }

    fn position(&self, key: &str) -> Result<f64, String> {
        self.number(key, [-1.0, 1.0])
    }

    /// Turns a position of the servo `t` or `b` into microseconds.
    fn scale(&self, servo: &str) -> Result<impl Fn(f64) -> f64, String> {
        let width = |end: &str| self.number(&format!("{servo}_{end}_pulse_width"), [0.2, 3.0]);
        let least = width("min")?;
        let most = width("max")?;
        Ok(move |position: f64| rounded(1e3 * (least + (position + 1.0) / 2.0 * (most - least))))
    }
}

fn rounded(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

/// Whole numbers are written without a point.
fn plain(value: f64) -> toml_edit::Value {
    if rounded(value).fract() == 0.0 { (value.round() as i64).into() } else { rounded(value).into() }
}

/// The speed at which a stroke of `degrees` takes `seconds`, ramps included.
fn speed(degrees: f64, seconds: f64) -> f64 {
    let seconds = seconds.max(QUICKEST_S);
    degrees / (seconds - degrees / seconds / ACCELERATION_DEG_S2)
}

fn cover(stored: &Stored, joint: &Joint, config: &mut DocumentMut) -> Result<(), String> {
    let us = stored.scale("t")?;
    for (ours, theirs) in [("shut", "close"), ("open", "open"), ("read", "read"), ("out", "flip")] {
        set(
            config,
            &format!("motors.cover.positions_us.{ours}"),
            plain(us(stored.position(&format!("t_servo_{theirs}"))?)),
        );
    }
    // Each stroke gets at least the time that its owner found to be enough.
    let shut = -joint.position("shut");
    let out = joint.position("out");
    let short_s = stored.seconds("t_open_close_time")?;
    let long_s = stored.seconds("t_flip_open_time")?;
    let whole_s = stored.seconds("t_close_to_flip_time")?.max(stored.seconds("t_flip_to_close_time")?);
    let settle_s = ((short_s * out - long_s * shut) / (out - shut)).clamp(0.0, short_s.min(long_s).min(2.0));
    let strokes = [(shut, short_s), (out, long_s), (shut + out, whole_s)];
    let speeds = strokes.map(|(degrees, seconds)| speed(degrees, seconds - settle_s));
    set(config, "joints.cover.speed_deg_s", plain(speeds.into_iter().fold(f64::MAX, f64::min).max(10.0)));
    set(config, "joints.cover.settle_ms", plain((1e3 * settle_s).round()));
    set(config, "robot.flip_stroke_ms", plain(1e3 * long_s.min(2.0)));
    let way = stored.position("t_servo_close")? - stored.position("t_servo_open")?;
    let eased = rounded(shut * (stored.position("t_servo_rel_delta")? / way).clamp(0.0, 0.5) - shut);
    let positions = &mut config["joints"]["cover"]["positions_deg"];
    positions.as_table_like_mut().map(|table| table.remove("eased"));
    if eased > -shut {
        set(config, "joints.cover.positions_deg.eased", plain(eased));
    }
    if eased + 2.0 > joint.position("holding") {
        set(config, "joints.cover.positions_deg.holding", plain(eased + 2.0));
    }
    Ok(())
}

/// Its "CW" is as the servo sees it: the longer pulse, and anticlockwise from above.
fn holder(stored: &Stored, config: &mut DocumentMut) -> Result<(), String> {
    let us = stored.scale("b")?;
    let past_low = stored.position("b_rel_CCW")?;
    let past_high = stored.position("b_rel_CW")?;
    let low = stored.position("b_servo_CCW")? + past_low;
    let middle = stored.position("b_home")?;
    let high = stored.position("b_servo_CW")? - past_high;
    for (name, position) in [("low", low), ("middle", middle), ("high", high)] {
        set(config, &format!("motors.turntable.positions_us.{name}"), plain(us(position)));
    }
    let degrees = |past: f64, quarter: f64| rounded(90.0 * past / quarter).clamp(0.0, 40.0);
    let to_sides = [degrees(past_high, high - middle), degrees(past_low, middle - low)];
    let to_rest = [
        degrees(stored.position("b_extra_home_CCW")?, high - middle),
        degrees(stored.position("b_extra_home_CW")?, middle - low),
    ];
    set(config, "joints.turntable.overshoot_deg", Array::from_iter(to_sides.map(plain)));
    set(config, "joints.turntable.overshoot_to_rest_deg", Array::from_iter(to_rest.map(plain)));
    // Each of our strokes settles, so its time for the way back is shared between the two of a twist.
    let spin_s = stored.seconds("b_spin_time")?;
    let twist_s = stored.seconds("b_rotate_time")? + stored.seconds("b_rel_time")?;
    let settle_s = (stored.seconds("b_rel_time")? / 2.0).min(spin_s / 2.0).clamp(0.02, 2.0);
    let spin = speed(90.0, spin_s - settle_s).max(10.0);
    let twist = speed(90.0 + to_sides[0] + to_sides[1], twist_s - 2.0 * settle_s).clamp(10.0, spin);
    for (key, value) in [("speed_deg_s", spin), ("twist_speed_deg_s", twist), ("settle_ms", 1e3 * settle_s)] {
        set(config, &format!("joints.turntable.{key}"), plain(value));
    }
    Ok(())
}

/// `preset` with the positions, overshoots and times in the file at `path`.
pub(crate) fn take_over(preset: &Source, path: &Path) -> Result<Source, Failure> {
    let unread = |error| Failure::new(Code::Config, format!("{} cannot be read: {error}", path.display()));
    let bytes = files::read_at_most(path, MAX_BYTES).map_err(unread)?;
    take_over_text(preset, &path.display().to_string(), &files::decode_text(&bytes))
}

/// The same for the `text` of a file that messages call `name`.
pub(crate) fn take_over_text(preset: &Source, name: &str, text: &str) -> Result<Source, Failure> {
    let refuse = |why: String| Failure::new(Code::Config, format!("{name} {why}"));
    let robot = Config::parse(preset)?.description;
    let Some(joint) = robot.mechanism().joints().iter().find(|joint| joint.named("lifter_clear").is_some()) else {
        return Err(Failure::new(Code::Usage, "a CUBOTino's settings need the preset cubotino or cubotino-micro"));
    };
    let stored = serde_json::from_str(text.trim_start_matches('\u{feff}')).map(Stored);
    let stored =
        stored.map_err(|error| refuse(format!("is not a CUBOTino's servo settings, which are JSON ({error})")))?;
    let mut taken = Ok(());
    let config =
        preset.edited(|config| taken = cover(&stored, joint, config).and_then(|()| holder(&stored, config)))?;
    taken.map_err(refuse)?;
    match Config::parse(&config) {
        Ok(_) => Ok(config),
        Err(error) => {
            Err(refuse(format!("describes no robot that can work; tune the servos first. It would give {error}")))
        }
    }
}
