//! Finds the way back to rest from wherever a stop or a jog has left the joints. It needs only the collision rules,
//! so no design has to provide it.

use super::path::Path;
use crate::robot::mechanism::{Mechanism, Pose, SLACK_DEG};
use crate::robot::planner::{Ending, Planner};
use crate::robot::step::{Stroke, Target};

/// To the nearest stance that can be reached safely, and from there by whole steps.
pub(super) fn to_rest<'a>(mechanism: &'a Mechanism, at: &[f64], pace: f64) -> Option<Path<'a>> {
    let distance = |stance: usize| -> f64 {
        mechanism.position_of(stance, at).iter().zip(at).map(|(goal, now)| (goal - now).abs()).sum()
    };
    let mut stances: Vec<usize> = (0..mechanism.stances()).collect();
    stances.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    // A stop may have left a joint at the very edge of what is safe, and then no way has a margin.
    // A motor that is within its slack seems to be off square while its face is not.
    let slack_deg = mechanism.joints().iter().map(|joint| joint.slack_deg).fold(0.0, f64::max);
    let mut ways =
        [SLACK_DEG, 0.0, -slack_deg].into_iter().flat_map(|margin_deg| stances.iter().map(move |&to| (to, margin_deg)));
    let (path, stance) = ways.find_map(|(to, margin_deg)| Some((settle(mechanism, at, to, pace, margin_deg)?, to)))?;
    if stance == 0 {
        return Some(path);
    }
    Some(path.with_steps(Planner::new(mechanism).route(Pose { stance, ..Pose::START }, &[], Ending::AtRest).steps))
}

/// Nobody knows where a face stands within its motor's slack. So after `path`, each such motor goes to
/// both ends of it, which can only push the face towards square, and then to the middle.
pub(super) fn squared_through_slack<'a>(mechanism: &Mechanism, path: Path<'a>) -> Path<'a> {
    let loose = || mechanism.joints().iter().enumerate().filter(|(_, joint)| joint.slack_deg > 0.0);
    [0.5, -1.0, 0.5].into_iter().fold(path, |path, share| {
        let targets = loose().map(|(index, joint)| (index, Target::By(share * joint.slack_deg)));
        path.with_stroke(&Stroke::new(targets.collect(), false))
    })
}

/// Moves one joint or one pair at a time into `stance`, each as soon as that is safe. Those that
/// turn the cube are tried first, so that a layer is squared while it is still held.
fn settle<'a>(mechanism: &'a Mechanism, at: &[f64], stance: usize, pace: f64, margin_deg: f64) -> Option<Path<'a>> {
    let joints = mechanism.joints();
    let goal = mechanism.position_of(stance, at);
    let single = (0..joints.len()).filter(|joint| !mechanism.pairs().as_flattened().contains(joint));
    let mut waiting: Vec<Vec<usize>> =
        mechanism.pairs().iter().map(|pair| pair.to_vec()).chain(single.map(|joint| vec![joint])).collect();
    waiting.sort_by_key(|group| !joints[group[0]].turns_cube());
    let mut path = Path::new(joints, at, pace);
    while !waiting.is_empty() {
        let (moved, longer) = waiting.iter().enumerate().find_map(|(index, group)| {
            let targets = group.iter().map(|&joint| (joint, Target::To(goal[joint]))).collect();
            let longer = path.clone().with_stroke(&Stroke::new(targets, false));
            let is_safe =
                longer.legs[path.legs.len()..].iter().all(|leg| mechanism.collision_on(leg, margin_deg).is_none());
            is_safe.then_some((index, longer))
        })?;
        waiting.remove(moved);
        path = longer;
    }
    Some(path)
}
