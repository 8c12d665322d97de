//! A joint's named positions as a person tunes them: which there are, and how one is written.

use toml_edit::DocumentMut;

use crate::error::{Code, Failure};
use crate::run::Description;
use crate::settings::{set, suggest, unset};

/// The positions at which a joint comes to a halt, each with its angle. Marks on the way are left out,
/// and so is a stepper's zero, which is wherever it is put or homed.
pub(crate) fn tunable(robot: &Description, joint: usize) -> Vec<(String, f64)> {
    let mechanism = robot.mechanism();
    let servo = robot.servo(joint);
    let named = servo.map_or(&mechanism.joints()[joint].positions_deg[..], |scale| scale.named());
    let is_used = |&&(_, angle): &&(String, f64)| {
        angle == 0.0
            || mechanism.joints()[joint].turns_cube()
            || mechanism.all_steps().any(|step| step.visits(joint, angle))
    };
    let mut used: Vec<(String, f64)> = named.iter().filter(is_used).cloned().collect();
    used.sort_by(|one, other| one.1.total_cmp(&other.1));
    used.dedup_by_key(|(_, angle)| *angle);
    used
}

/// Writes that the position `name` is where the joint stands now, at `at_deg`. `robot` is the config
/// in force, and `document` may have earlier changes of this kind.
pub(crate) fn write(
    document: &mut DocumentMut,
    robot: &Description,
    (joint, at_deg): (usize, f64),
    name: &str,
) -> Result<(), Failure> {
    let described = &robot.mechanism().joints()[joint];
    let positions = tunable(robot, joint);
    let names: Vec<&str> = positions.iter().map(|(name, _)| name.as_str()).collect();
    if !names.contains(&name) {
        let message = format!("the {} has no position {name:?} to tune; {}", described.name, suggest(name, &names));
        return Err(Failure::new(Code::Syntax, message));
    }
    let Some(scale) = robot.servo(joint) else {
        set(document, &format!("joints.{}.positions_deg.{name}", described.name), (at_deg * 10.0).round() / 10.0);
        return Ok(());
    };
    // A scale given by a slope becomes one of positions, so that the others stay where they are.
    let motor = |key: &str| format!("motors.{}.{key}", described.name);
    for (known, angle) in &positions {
        // Two names may share an angle, and the file may use either.
        let widths = document.get("motors").and_then(|motors| motors.get(&described.name)?.get("positions_us"));
        let mut aliases = scale.named().iter().filter(|(_, other)| other == angle).map(|(alias, _)| alias);
        let given = aliases.find(|alias| widths.is_some_and(|widths| widths.get(alias).is_some()));
        if known == name || given.is_none() {
            let us = scale.pulse_us(if known == name { at_deg } else { *angle });
            set(document, &motor(&format!("positions_us.{}", given.unwrap_or(known))), us.round() as i64);
        }
    }
    let implied = ["rest_pulse_us", "us_per_degree"].into_iter().chain((!described.turns_cube()).then_some("reversed"));
    implied.for_each(|key| unset(document, &motor(key)));
    Ok(())
}
