//! Two or four arms, each with a jaw that grips one face and a wrist that turns it.
//!
//! Arms on one axis form a group; there are two groups. One group always holds the cube with all
//! its jaws, and a wrist leaves neutral only while the other group's wrists are there. A wrist
//! turns its face while the other group holds, turns the cube while that group is open, and winds
//! freely while its own jaw is open. Positive is clockwise as seen from the arm.

use std::collections::BTreeMap;
use std::ops::Range;

use super::joint::{SQUARE_DEG, is_square};
use super::mechanism::{Design, Goal, Stroke};
use super::settings::quarters_within;
use super::{Joint, JointSettings, RobotSettings, Step};
use crate::cube::{Face, Layer, Move};
use crate::settings::Invalid;

/// Each arm's quarter turns from neutral, and whether its jaw is open.
type Stance = Vec<(i32, bool)>;

pub(super) struct Arms {
    /// The side that each arm grips. The first half is one group.
    sides: Vec<Face>,
    camera: Face,
    /// Every wrist, then every jaw.
    joints: Vec<Joint>,
    quarters: [i32; 2],
    stances: Vec<Stance>,
}

impl Arms {
    /// Arms below and behind the cube, and the camera above.
    pub fn two(robot: &RobotSettings, joints: &BTreeMap<String, JointSettings>) -> Result<Arms, Invalid> {
        let arms = [("down", Face::D), ("back", Face::B)];
        Arms::new(&arms, Face::U, robot.wrist_travel_deg.unwrap_or([-90.0, 90.0]), joints)
    }

    /// Arms around the cube, and the camera in front.
    pub fn four(robot: &RobotSettings, joints: &BTreeMap<String, JointSettings>) -> Result<Arms, Invalid> {
        let arms = [("up", Face::U), ("down", Face::D), ("right", Face::R), ("left", Face::L)];
        Arms::new(&arms, Face::F, robot.wrist_travel_deg.unwrap_or([0.0, 90.0]), joints)
    }

    fn new(
        arms: &[(&str, Face)],
        camera: Face,
        travel: [f64; 2],
        settings: &BTreeMap<String, JointSettings>,
    ) -> Result<Arms, Invalid> {
        // Below half a turn, so that neutral is the only place where a wrist is out of the way.
        let quarters = quarters_within("robot.wrist_travel_deg", travel, 179.0)?;
        // Guessed angles: every build sets its own.
        let jaw = [("holding", 5.0), ("clear", 30.0), ("open", 40.0)];
        let wrists = arms.iter().map(|(name, _)| Joint::servo(&format!("{name}_wrist"), travel, &[]));
        let jaws = arms.iter().map(|(name, _)| Joint::servo(&format!("{name}_jaw"), [-2.0, 45.0], &jaw));
        let joints = wrists.chain(jaws).map(|joint| joint.configured(settings)).collect::<Result<_, _>>()?;
        let sides = arms.iter().map(|&(_, side)| side).collect();
        let mut arms = Arms { sides, camera, joints, quarters, stances: Vec::new() };
        arms.stances = arms.safe_stances();
        Ok(arms)
    }

    fn groups(&self) -> [Range<usize>; 2] {
        [0..self.sides.len() / 2, self.sides.len() / 2..self.sides.len()]
    }

    fn jaw(&self, arm: usize) -> usize {
        self.sides.len() + arm
    }

    /// Rest comes first.
    fn safe_stances(&self) -> Vec<Stance> {
        let mut wrists: Vec<i32> = (self.quarters[0]..=self.quarters[1]).collect();
        wrists.sort_by_key(|quarters| quarters.abs());
        let mut stances: Vec<Stance> = vec![Vec::new()];
        for _ in &self.sides {
            let choices = || wrists.iter().flat_map(|&wrist| [(wrist, false), (wrist, true)]);
            stances = stances.iter().flat_map(|so_far| choices().map(|arm| [so_far, &[arm][..]].concat())).collect();
        }
        stances.retain(|stance| self.collision(&self.positions(stance)).is_none());
        stances
    }

    fn positions(&self, stance: &Stance) -> Vec<f64> {
        let wrists = stance.iter().map(|&(quarters, _)| 90.0 * f64::from(quarters));
        let open = |arm: usize| self.joints[self.jaw(arm)].position("open");
        wrists.chain(stance.iter().enumerate().map(|(arm, held)| if held.1 { open(arm) } else { 0.0 })).collect()
    }

    /// The step between two stances that differ in one group's jaws, or in one group's wrists.
    fn step(&self, from: &Stance, to: usize) -> Option<Step> {
        let goal = &self.stances[to];
        let [first, second] = self.groups();
        let (own, other) = if from[first.clone()] == goal[first.clone()] { (second, first) } else { (first, second) };
        if from[other.clone()] != goal[other.clone()] || from == goal {
            return None;
        }
        let positions = self.positions(from).into_iter().zip(self.positions(goal)).enumerate();
        let goals = positions.filter(|(_, (now, then))| now != then).map(|(joint, (_, then))| (joint, Goal::To(then)));
        let step = |name, effect, twists| Step::new(name, to, effect, vec![Stroke { goals: goals.collect(), twists }]);
        let turn = |arm: usize| goal[arm].0 - from[arm].0;
        let widest = own.clone().map(|arm| turn(arm).abs()).max()?;
        let others_hold = other.clone().all(|arm| !from[arm].1);
        if widest == 0 {
            return others_hold.then(|| step("jaw", Vec::new(), false));
        }
        if own.clone().any(|arm| from[arm].1 != goal[arm].1) || other.clone().any(|arm| from[arm].0 != 0) {
            return None;
        }
        let size = widest as usize - 1;
        if others_hold {
            let gripping = own.filter(|&arm| !from[arm].1);
            let effect: Vec<Move> =
                gripping.filter_map(|arm| Move::new(Layer::Face(self.sides[arm]), turn(arm))).collect();
            let twists = !effect.is_empty();
            return Some(step(
                if twists { ["twist90", "twist180"] } else { ["wind90", "wind180"] }[size],
                effect,
                twists,
            ));
        }
        // Opposite arms turn the cube one way by turning their wrists opposite ways.
        let in_step = own.clone().skip(1).all(|arm| turn(arm) == -turn(own.start));
        let rotation = Move::rotation(self.sides[own.start], turn(own.start))?;
        (in_step && other.clone().all(|arm| from[arm].1))
            .then(|| step(["spin90", "spin180"][size], vec![rotation], false))
    }
}

impl Design for Arms {
    fn joints(&self) -> &[Joint] {
        &self.joints
    }

    fn stances(&self) -> usize {
        self.stances.len()
    }

    fn steps(&self, from: usize) -> Vec<Step> {
        (0..self.stances.len()).filter_map(|to| self.step(&self.stances[from], to)).collect()
    }

    fn camera_side(&self) -> Face {
        self.camera
    }

    /// A shut jaw that is turned off neutral lies across the faces beside it.
    fn has_view(&self, stance: usize) -> bool {
        let mut arms = self.sides.iter().zip(&self.stances[stance]);
        arms.all(|(side, &(quarters, open))| quarters == 0 || open || side.opposite() == self.camera)
    }

    fn settle(&self, at: &[f64]) -> (Vec<Stroke>, usize) {
        let nearest = |angle: f64| ((angle / 90.0).round() as i32).clamp(self.quarters[0], self.quarters[1]);
        let is_open = |arm: usize| at[self.jaw(arm)] >= self.joints[self.jaw(arm)].position("clear");
        let mut stance: Stance = (0..self.sides.len()).map(|arm| (nearest(at[arm]), is_open(arm))).collect();
        for [first, second] in self.pairs() {
            // Stopped near half way, a pair that turns the cube must not round to different sides.
            if is_square(at[first] + at[second]) {
                stance[second].0 = nearest(at[second] + at[first] - 90.0 * f64::from(stance[first].0));
            }
        }
        let number = self.stances.iter().position(|known| *known == stance).unwrap_or(0);
        let goals: Vec<_> = self.positions(&self.stances[number]).into_iter().map(Goal::To).enumerate().collect();
        let strokes = goals.chunks(self.sides.len()).map(|goals| Stroke { goals: goals.to_vec(), twists: false });
        (strokes.collect(), number)
    }

    fn collision(&self, at: &[f64]) -> Option<&'static str> {
        let holds = |arm: usize| at[self.jaw(arm)] <= self.joints[self.jaw(arm)].position("holding");
        let is_clear = |arm: usize| at[self.jaw(arm)] >= self.joints[self.jaw(arm)].position("clear");
        let groups = self.groups();
        if !groups.iter().any(|group| group.clone().all(holds)) {
            return Some("the cube would drop");
        }
        if groups.iter().all(|group| group.clone().any(|arm| at[arm].abs() > SQUARE_DEG)) {
            return Some("neighbouring wrists would hit each other");
        }
        let skews = |group: &Range<usize>| group.clone().any(|arm| !is_square(at[arm]) && !is_clear(arm));
        let turning = groups.iter().position(skews)?;
        let (own, other) = (groups[turning].clone(), groups[1 - turning].clone());
        if (0..self.sides.len()).any(|arm| !holds(arm) && !is_clear(arm)) {
            return Some("a jaw would be half shut on a cube that is not square");
        }
        let in_step = own.clone().skip(1).all(|arm| is_square(at[arm] + at[own.start]));
        let free = other.clone().all(holds) || (other.clone().all(is_clear) && in_step);
        (!free).then_some("a wrist would turn against the other jaws")
    }

    fn pairs(&self) -> Vec<[usize; 2]> {
        self.groups().into_iter().filter(|group| group.len() == 2).map(|group| [group.start, group.start + 1]).collect()
    }
}
