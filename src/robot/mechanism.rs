//! A mechanism is a graph. Its nodes are poses and its edges are steps; a collision or a travel
//! limit is a missing edge.

use std::collections::{BTreeMap, BTreeSet};

use super::arms::Arms;
use super::cubotino::Cubotino;
use super::turntable::Turntable;
use super::{Joint, JointSettings, Kind, Path, RobotSettings};
use crate::cube::{Face, Move, Orientation};
use crate::settings::Invalid;

/// Where a stroke takes one joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Goal {
    To(f64),
    By(f64),
    /// Half a turn of an endless joint, in whichever direction unwinds it.
    HalfTurn,
}

/// Joints that move together in a straight line.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Stroke {
    pub goals: Vec<(usize, Goal)>,
    /// It turns a layer, and so overshoots to take up the backlash.
    pub twists: bool,
}

impl Stroke {
    pub fn to(joint: usize, position_deg: f64) -> Stroke {
        Stroke { goals: vec![(joint, Goal::To(position_deg))], twists: false }
    }
}

/// One edge of the graph.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Step {
    pub name: &'static str,
    /// The stance in which it ends.
    pub to: usize,
    /// What it does to the cube, in the robot's frame.
    pub effect: Vec<Move>,
    pub ms: u32,
    pub(super) strokes: Vec<Stroke>,
}

impl Step {
    /// A step whose time the mechanism has yet to work out.
    pub(super) fn new(name: &'static str, to: usize, effect: Vec<Move>, strokes: Vec<Stroke>) -> Step {
        Step { name, to, effect, ms: 0, strokes }
    }
}

/// How the cube lies, and the stance: which of their discrete positions the joints are in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pose {
    pub orientation: Orientation,
    pub stance: usize,
}

impl Pose {
    /// The joints at rest, with U on top and F in front.
    pub const START: Pose = Pose { orientation: Orientation::HOME, stance: 0 };

    pub fn after(self, step: &Step) -> Pose {
        Pose { orientation: self.orientation.after_all(&step.effect).0, stance: step.to }
    }
}

/// What the camera sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct View {
    pub face: Face,
    /// The clockwise quarter turns that make the picture upright in the unfolded net.
    pub turns: u8,
}

/// What sets one kind of robot apart. Stances are numbered, and 0 is rest.
pub(super) trait Design: Send + Sync {
    /// In the order in which they are safest to home.
    fn joints(&self) -> &[Joint];
    fn stances(&self) -> usize;
    /// The safe steps out of a stance.
    fn steps(&self, from: usize) -> Vec<Step>;
    /// The side of the cube that the camera faces. It sees that side as the unfolded net shows it.
    fn camera_side(&self) -> Face {
        Face::U
    }
    /// Whether the camera has a clear view in a stance.
    fn has_view(&self, stance: usize) -> bool;
    /// A safe way to some stance from any position that is not itself a collision.
    fn settle(&self, at: &[f64]) -> (Vec<Stroke>, usize);
    /// Why the joints must never be at `at`, if so.
    fn collision(&self, at: &[f64]) -> Option<&'static str>;
    /// How far from rest a joint touches nothing, whatever the others do.
    fn clear_deg(&self, _joint: usize) -> Option<f64> {
        None
    }
    /// Joints that turn the cube between them, and so must move in step.
    fn pairs(&self) -> Vec<[usize; 2]> {
        Vec::new()
    }
}

pub(crate) struct Mechanism {
    pub(super) design: Box<dyn Design>,
    /// The steps out of each stance.
    steps: Vec<Vec<Step>>,
}

impl Mechanism {
    pub fn new(robot: &RobotSettings, joints: &BTreeMap<String, JointSettings>) -> Result<Mechanism, Invalid> {
        robot.check()?;
        let design: Box<dyn Design> = match robot.mechanism {
            Kind::Turntable => Box::new(Turntable::new(robot, joints)?),
            Kind::Cubotino => Box::new(Cubotino::new(robot, joints)?),
            Kind::TwoGrippers => Box::new(Arms::two(robot, joints)?),
            Kind::FourGrippers => Box::new(Arms::four(robot, joints)?),
        };
        Invalid::unless_known("joints", joints.keys(), design.joints().iter().map(|joint| joint.name.as_str()))?;
        let mut mechanism = Mechanism { design, steps: Vec::new() };
        mechanism.steps = mechanism.timed_steps(robot);
        let mut names = mechanism.step_names();
        // A short travel has no half turns, but a time for one is no mistake.
        names.extend(match robot.mechanism {
            Kind::Turntable | Kind::Cubotino => ["spin180", "twist180"].as_slice(),
            Kind::TwoGrippers | Kind::FourGrippers => &["spin180", "twist180", "wind180"],
        });
        Invalid::unless_known("robot.step_ms", robot.step_ms.keys(), names.into_iter())?;
        for (name, ms) in &robot.step_ms {
            Invalid::unless_within(&format!("robot.step_ms.{name}"), ms.0.into(), 1.0, 60_000.0)?;
        }
        Ok(mechanism)
    }

    /// Walks the graph from rest, so that each step is timed from where the joints then stand.
    fn timed_steps(&self, robot: &RobotSettings) -> Vec<Vec<Step>> {
        let mut steps = vec![Vec::new(); self.design.stances()];
        let mut waiting = vec![(0, vec![0.0; self.joints().len()])];
        while let Some((stance, at)) = waiting.pop() {
            if !steps[stance].is_empty() {
                continue;
            }
            steps[stance] = self.design.steps(stance);
            for step in &mut steps[stance] {
                let path = Path::of_steps(self, &at, &[step], 1.0);
                step.ms = robot.step_ms.get(step.name).map_or((path.seconds(self) * 1e3).round() as u32, |ms| ms.0);
                waiting.push((step.to, path.end().to_vec()));
            }
        }
        steps
    }

    pub fn joints(&self) -> &[Joint] {
        self.design.joints()
    }

    /// Joints that turn the cube between them, and so must move in step.
    pub fn pairs(&self) -> Vec<[usize; 2]> {
        self.design.pairs()
    }

    pub fn stances(&self) -> usize {
        self.steps.len()
    }

    pub fn step_names(&self) -> BTreeSet<&'static str> {
        self.steps.iter().flatten().map(|step| step.name).collect()
    }

    pub fn steps_from(&self, stance: usize) -> &[Step] {
        &self.steps[stance]
    }

    pub fn camera_side(&self) -> Face {
        self.design.camera_side()
    }

    pub fn view(&self, pose: Pose) -> Option<View> {
        let side = self.design.has_view(pose.stance).then(|| self.camera_side())?;
        let face = pose.orientation.face_at(side);
        let on_top = pose.orientation.face_at(side.borders()[0]);
        let turns = face.borders().iter().position(|&border| border == on_top)?;
        Some(View { face, turns: turns as u8 })
    }

    /// The stance that the joints are in, if they are in one.
    pub fn stance_at(&self, at: &[f64]) -> Option<usize> {
        /// Half a step of the coarsest likely motor.
        const SLACK_DEG: f64 = 0.5;
        let (path, stance) = Path::settling(self, at, 1.0);
        path.end().iter().zip(at).all(|(goal, now)| (goal - now).abs() <= SLACK_DEG).then_some(stance)
    }
}
