//! A joint's named positions as a person tunes them: which there are, and how one is written.

use toml_edit::DocumentMut;

use super::file::Config;
use super::keys::values_by_key;
use crate::error::{Code, Failure, Problem};
use crate::hardware::drivers::servo::scale::ServoScale;
use crate::run::Description;
use crate::settings::{Source, set, suggest, unset};

/// A servo cannot tell pulses apart that are much nearer than this.
const SAME_PLACE_US: f64 = 8.0;
const PUSHED_AHEAD_US: f64 = 20.0;
/// A cover backs off to this position from `shut`, so it follows that one.
const FOLLOWERS: [(&str, &str); 1] = [("eased", "shut")];

fn named(robot: &Description, joint: usize) -> Vec<(String, f64)> {
    let own = &robot.mechanism().joints()[joint].positions_deg[..];
    let mut named = robot.servo(joint).map_or(own, |scale| scale.named()).to_vec();
    named.sort_by(|one, other| one.1.total_cmp(&other.1));
    named
}

/// The positions at which a joint comes to a halt, each with its angle. A stepper's zero is left out, as that is
/// wherever it is put or homed.
pub(crate) fn tunable(robot: &Description, joint: usize) -> Vec<(String, f64)> {
    let mechanism = robot.mechanism();
    let mut used = named(robot, joint);
    used.retain(|&(_, angle)| {
        angle == 0.0
            || mechanism.joints()[joint].turns_cube()
            || mechanism.all_steps().any(|step| step.visits(joint, angle))
    });
    used.dedup_by_key(|(_, angle)| *angle);
    used
}

/// The places that a joint only passes, such as where it begins to hold the cube.
pub(crate) fn marks(robot: &Description, joint: usize) -> Vec<(String, f64)> {
    let halts = tunable(robot, joint);
    let mut marks = named(robot, joint);
    marks.retain(|(_, angle)| halts.iter().all(|(_, halt)| halt != angle));
    marks
}

/// The keys, with their values, that make the motor of `joint` run the other way. An arm whose positions are given as
/// pulses has no `reversed`, so those are mirrored about its rest.
pub(crate) fn reversed(robot: &Description, joint: usize) -> Vec<(String, toml_edit::Value)> {
    let described = &robot.mechanism().joints()[joint];
    let motor = format!("motors.{}", described.name);
    let values = values_by_key(&robot.source);
    let mirrored = robot.servo(joint).filter(|_| !described.turns_cube()).into_iter().flat_map(|scale| {
        let rest_us = scale.pulse_us(0.0);
        let given = scale.positions_us().map(|(name, us)| (format!("{motor}.positions_us.{name}"), us));
        let given = given.filter(|(key, _)| values.contains_key(key)).filter(move |(_, us)| *us != rest_us);
        given.map(move |(key, us)| (key, ((2.0 * rest_us - us).round() as i64).into()))
    });
    let mirrored = Vec::from_iter(mirrored);
    match mirrored.is_empty() {
        true => vec![(format!("{motor}.reversed"), (!robot.wiring.motors[joint].reversed).into())],
        false => mirrored,
    }
}

/// Each of `positions` with its pulse width, once `name` is at `new_us`. Those that it has reached are pushed just ahead
/// of it, so that their order, and with it the servo's direction, stays. None goes further than it must.
fn widths_with(scale: &ServoScale, positions: &[(String, f64)], name: &str, new_us: f64) -> Vec<(String, f64)> {
    let mut widths = Vec::from_iter(positions.iter().map(|(name, angle)| (name.clone(), scale.pulse_us(*angle))));
    let old_us = widths.iter().find(|(known, _)| known == name).map_or(new_us, |(_, us)| *us);
    let shift_us = new_us - old_us;
    let way = shift_us.signum();
    let mut in_its_way = Vec::from_iter(&mut widths);
    in_its_way.sort_by(|one, other| (way * one.1).total_cmp(&(way * other.1)));
    let mut front_us = new_us;
    for (known, us) in in_its_way {
        let is_ahead = (*us - old_us) * shift_us > 0.0;
        if known == name || FOLLOWERS.contains(&(known.as_str(), name)) {
            *us += shift_us;
        } else if is_ahead && (*us - front_us) * way < SAME_PLACE_US {
            *us = front_us + way * PUSHED_AHEAD_US;
        }
        if is_ahead {
            front_us = *us;
        }
    }
    widths
}

/// Writes that the position `name` is where the joint stands now, at `at_deg`. `robot` is the config in force, and
/// `document` may have earlier changes of this kind.
pub(crate) fn write(
    document: &mut DocumentMut,
    robot: &Description,
    (joint, at_deg): (usize, f64),
    name: &str,
) -> Result<(), Failure> {
    let described = &robot.mechanism().joints()[joint];
    let all = named(robot, joint);
    let names: Vec<&str> = all.iter().map(|(name, _)| name.as_str()).collect();
    if !names.contains(&name) {
        let message = format!("the {} has no position {name:?} to tune; {}", described.name, suggest(name, &names));
        return Err(Failure::new(Code::Syntax, message));
    }
    let Some(in_force) = robot.servo(joint) else {
        set(document, &format!("joints.{}.positions_deg.{name}", described.name), (at_deg * 10.0).round() / 10.0);
        return Ok(());
    };
    let new_us = in_force.pulse_us(at_deg).round();
    let source = Source::new(robot.source.path(), &document.to_string());
    let saved = Config::parse(&source).map(|config| config.description).ok();
    let saved = saved.as_ref().filter(|saved| saved.mechanism().name == robot.mechanism().name).unwrap_or(robot);
    let scale = saved.servo(joint).unwrap_or(in_force);

    // A scale given by a slope becomes one of positions, so that the others stay where they are.
    let motor = |key: &str| format!("motors.{}.{key}", described.name);
    let values = values_by_key(&source);
    let is_given = |name: &str| values.contains_key(&motor(&format!("positions_us.{name}")));
    let halts = tunable(robot, joint);
    let is_needed =
        |known: &str| halts.iter().any(|(halt, _)| halt == known) && FOLLOWERS.iter().all(|(it, _)| *it != known);
    let mut positions = all.clone();
    positions.retain(|(known, _)| known == name || is_given(known) || is_needed(known));
    // Two names may share an angle, and the file may use either.
    positions.sort_by(|one, other| one.1.total_cmp(&other.1).then(is_given(&other.0).cmp(&is_given(&one.0))));
    positions.dedup_by_key(|(_, angle)| *angle);
    let angle = all.iter().find(|(known, _)| known == name).map(|(_, angle)| *angle);
    let name = positions.iter().find(|(_, other)| Some(*other) == angle).map_or(name, |(alias, _)| alias);

    let is_there = |(known, angle): &&(String, f64)| {
        known != name && is_needed(known) && (scale.pulse_us(*angle) - new_us).abs() < SAME_PLACE_US
    };
    if let Some((other, _)) = positions.iter().find(is_there) {
        let message = format!("the {} stands at `{other}`; move it to where `{name}` should be first", described.name);
        let refusal = Failure::new(Code::Config, message).named(Problem::PositionTaken);
        return Err(refusal.with("joint", described.name.as_str()).with("position", other.as_str()));
    }
    for (known, us) in widths_with(scale, &positions, name, new_us) {
        let key = motor(&format!("positions_us.{known}"));
        let is_as_given =
            values.get(&key).and_then(toml::Value::as_float).is_some_and(|given| (given - us).abs() < 0.5);
        if !is_as_given {
            set(document, &key, us.round() as i64);
        }
    }
    let implied = ["rest_pulse_us", "us_per_degree"].into_iter().chain((!described.turns_cube()).then_some("reversed"));
    implied.for_each(|key| unset(document, &motor(key)));
    Ok(())
}
