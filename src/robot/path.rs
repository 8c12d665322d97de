//! Turns steps into straight legs in joint space, which is what motor drivers take.

use super::mechanism::{Goal, Stroke};
use super::{Ending, Joint, Mechanism, Pose, Profile, Step};

/// The share of a clear zone that overlapping may use; the rest is margin.
const CLEAR_SHARE: f64 = 0.8;
/// How closely a jog is checked for collisions.
const JOG_CHECK_DEG: f64 = 0.25;

/// One straight move of some joints, from standstill to standstill.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Leg {
    pub from: Vec<f64>,
    pub to: Vec<f64>,
    /// Scales the joints' speeds.
    pub pace: f64,
    /// The wait at its end.
    pub settle_ms: f64,
    /// Whether a step is complete when it ends.
    pub ends_step: bool,
}

impl Leg {
    pub fn moves(&self, joint: usize) -> bool {
        (self.to[joint] - self.from[joint]).abs() > 1e-9
    }

    /// `None` if nothing moves.
    pub fn profile(&self, joints: &[Joint]) -> Option<Profile> {
        Profile::new(joints.iter().zip(self.to.iter().zip(&self.from).map(|(to, from)| to - from)), self.pace)
    }

    pub fn seconds(&self, joints: &[Joint]) -> f64 {
        self.profile(joints).map_or(0.0, |profile| profile.seconds()) + self.settle_ms / 1e3
    }

    /// Where the joints are after `share` of the way.
    pub fn at(&self, share: f64) -> Vec<f64> {
        self.from.iter().zip(&self.to).map(|(from, to)| from + (to - from) * share).collect()
    }
}

/// Legs that follow on from each other.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path {
    start: Vec<f64>,
    pace: f64,
    pub legs: Vec<Leg>,
}

impl Path {
    fn new(start: &[f64], pace: f64) -> Path {
        Path { start: start.to_vec(), pace, legs: Vec::new() }
    }

    pub fn of_steps(mechanism: &Mechanism, start: &[f64], steps: &[&Step], pace: f64) -> Path {
        let mut path = Path::new(start, pace);
        path.add_steps(mechanism, steps);
        path
    }

    /// From anywhere to the nearest stance, and that stance.
    pub(super) fn settling(mechanism: &Mechanism, start: &[f64], pace: f64) -> (Path, usize) {
        let (strokes, stance) = mechanism.design.settle(start);
        let mut path = Path::new(start, pace);
        strokes.iter().for_each(|stroke| path.add_stroke(mechanism, stroke));
        (path, stance)
    }

    /// From anywhere to rest, in a safe order.
    pub fn to_rest(mechanism: &Mechanism, start: &[f64], pace: f64) -> Path {
        let (mut path, stance) = Path::settling(mechanism, start, pace);
        path.add_steps(mechanism, &mechanism.route(Pose { stance, ..Pose::START }, &[], Ending::AtRest).steps);
        path
    }

    /// Moves one joint, or says why that is not safe.
    pub fn jog(mechanism: &Mechanism, start: &[f64], joint: usize, to_deg: f64, pace: f64) -> Result<Path, String> {
        let Joint { name, travel_deg, .. } = &mechanism.joints()[joint];
        let [least, most] = travel_deg.unwrap_or([start[joint] - 360.0, start[joint] + 360.0]);
        if !(least..=most).contains(&to_deg) {
            return Err(format!("the {name} may go from {least} to {most} degrees, and {to_deg} is beyond that"));
        }
        let mut path = Path::new(start, pace);
        path.add_stroke(mechanism, &Stroke::to(joint, to_deg));
        let checks = ((to_deg - start[joint]).abs() / JOG_CHECK_DEG).ceil();
        let places = path.legs.iter().flat_map(|leg| (1..=checks as u32).map(|at| leg.at(f64::from(at) / checks)));
        let collision = { places }.find_map(|at| Some((at[joint], mechanism.design.collision(&at)?)));
        match collision {
            Some((angle, why)) => Err(format!("with the {name} at {angle:.0} degrees, {why}")),
            None => Ok(path),
        }
    }

    pub fn end(&self) -> &[f64] {
        self.legs.last().map_or(&self.start, |leg| &leg.to)
    }

    pub fn seconds(&self, mechanism: &Mechanism) -> f64 {
        self.legs.iter().map(|leg| leg.seconds(mechanism.joints())).sum()
    }

    fn add_steps(&mut self, mechanism: &Mechanism, steps: &[&Step]) {
        for step in steps {
            step.strokes.iter().for_each(|stroke| self.add_stroke(mechanism, stroke));
            if let Some(last) = self.legs.last_mut() {
                last.ends_step = true;
            }
        }
    }

    fn add_stroke(&mut self, mechanism: &Mechanism, stroke: &Stroke) {
        let (mut goal, mut beyond) = (self.end().to_vec(), self.end().to_vec());
        let mut settle_ms: f64 = 0.0;
        for &(index, target) in &stroke.goals {
            let (joint, now) = (&mechanism.joints()[index], goal[index]);
            goal[index] = match target {
                Goal::To(position) => position,
                Goal::By(distance) => now + distance,
                // Boards keep positions in 32-bit floats, which lose steps after some hundred turns.
                Goal::HalfTurn => now - 180f64.copysign(now),
            };
            let overshoot = if goal[index] > now { joint.overshoot_deg[1] } else { -joint.overshoot_deg[0] };
            beyond[index] = goal[index] + if stroke.twists { overshoot } else { 0.0 };
            settle_ms = settle_ms.max(joint.settle_ms);
        }
        for to in [beyond, goal] {
            if to != self.end() {
                self.legs.push(Leg { from: self.end().to_vec(), to, pace: self.pace, settle_ms, ends_step: false });
            }
        }
    }

    /// Lets each arm cross its clear zone during the leg before or after its own, wherever that
    /// saves time. Inside the zone it touches nothing, so no order of motion can collide. With
    /// `open_end` the path may end with an arm still inside its zone, short of rest.
    pub fn overlapped(mut self, mechanism: &Mechanism, open_end: bool) -> Path {
        let plain = self.legs.clone();
        for corner in 0..plain.len() - usize::from(!open_end && !plain.is_empty()) {
            let around = corner..(corner + 2).min(plain.len());
            for joint in 0..mechanism.joints().len() {
                let Some(clear) = mechanism.design.clear_deg(joint) else { continue };
                if plain[corner].to[joint] != 0.0 || !plain[around.clone()].iter().any(|leg| leg.moves(joint)) {
                    continue;
                }
                let mut legs = self.legs[around.clone()].to_vec();
                legs[0].to[joint] = CLEAR_SHARE * clear;
                if let Some(next) = legs.get_mut(1) {
                    next.from[joint] = CLEAR_SHARE * clear;
                }
                let seconds = |legs: &[Leg]| legs.iter().map(|leg| leg.seconds(mechanism.joints())).sum::<f64>();
                if seconds(&legs) < seconds(&self.legs[around.clone()]) {
                    self.legs[around.clone()].clone_from_slice(&legs);
                }
            }
        }
        self
    }
}
