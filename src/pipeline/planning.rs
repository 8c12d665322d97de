//! Between the solver and the mechanism: the costs that one minimises, and the plan that results.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::cube::{Cube, FaceMove, spell};
use crate::hardware::Latch;
use crate::robot::{Mechanism, Pose, Route};
use crate::solve::{Costs, Engine, Limits, StepCost};

/// All that the solver knows of a robot.
pub(crate) fn costs(mechanism: &Mechanism) -> Costs {
    let edges = (0..mechanism.stances()).flat_map(|from| {
        let steps = mechanism.steps_from(from).iter();
        steps.map(move |step| StepCost { from, to: step.to, ms: step.ms, effect: step.effect.clone() })
    });
    Costs::robot(edges.collect())
}

/// A step as plans and records show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PlannedStep {
    pub name: String,
    /// What it does to the cube, in the robot's frame.
    pub turn: String,
    pub ms: u32,
}

impl PlannedStep {
    pub fn list(route: &Route) -> Vec<PlannedStep> {
        let steps = route.steps.iter();
        steps.map(|step| PlannedStep { name: step.name.to_owned(), turn: spell(&step.effect), ms: step.ms }).collect()
    }
}

/// The moves, on the cube's own faces, that solve it fastest from `pose`.
pub(super) fn search(engine: &Engine, cube: &Cube, pose: Pose, limits: &Limits) -> Vec<FaceMove> {
    let solution = engine.search(&cube.after(&pose.orientation.rotations()), pose.stance, limits);
    solution.moves().iter().map(|turn| turn.on(pose.orientation.face_at(turn.face()))).collect()
}

/// A search that runs while the robot is still moving to show its last face.
pub(super) struct EarlySearch {
    cube: Cube,
    pose: Pose,
    started: Instant,
    cancel: Arc<AtomicBool>,
    thread: Option<JoinHandle<Vec<FaceMove>>>,
}

impl EarlySearch {
    /// Longer than any last leg of a scan; it is cancelled well before.
    const LONGEST: Duration = Duration::from_secs(60);

    pub fn start(engine: &Arc<Engine>, cube: Cube, pose: Pose, threads: usize) -> EarlySearch {
        let cancel = Arc::<AtomicBool>::default();
        let (engine, limits) =
            (engine.clone(), Limits::new().threads(threads).time(Self::LONGEST).cancel(cancel.clone()));
        let thread = thread::spawn(move || search(&engine, &cube, pose, &limits));
        EarlySearch { cube, pose, started: Instant::now(), cancel, thread: Some(thread) }
    }

    /// Its moves, if it was for this cube and pose, once it has had at least `budget`.
    pub fn take(mut self, cube: &Cube, pose: Pose, budget: Duration, latch: &Latch) -> Option<Vec<FaceMove>> {
        let thread = self.thread.take_if(|_| (self.cube, self.pose) == (*cube, pose))?;
        while self.started.elapsed() < budget && !thread.is_finished() && !latch.is_tripped() {
            thread::sleep(Duration::from_millis(1));
        }
        self.cancel.store(true, Ordering::Relaxed);
        thread.join().ok()
    }
}

impl Drop for EarlySearch {
    fn drop(&mut self) {
        self.cancel.store(true, Ordering::Relaxed);
        self.thread.take().map(JoinHandle::join);
    }
}
