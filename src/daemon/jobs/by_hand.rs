//! What a person does directly: jogging a joint, resetting the robot, and saying what lies in it.

use std::sync::Arc;
use std::time::Instant;

use super::race_clock::Race;
use crate::daemon::api::jog::Jog;
use crate::daemon::api::notice::Topic;
use crate::daemon::api::request::CubeRequest;
use crate::daemon::api::state::State;
use crate::daemon::api::status::CubeStatus;
use crate::daemon::controller::{Command, Controller, Task, not_now};
use crate::daemon::platform::system::SystemAction;
use crate::error::{Code, Failure};
use crate::hardware::motors::Preparation;
use crate::robot::Goal;
use crate::run::{KnownCube, Rig};
use crate::sync::lock;

fn go(task: Task, preparation: Preparation, goal: Goal, pace: f64) {
    task.spawn(move |task| {
        let went = task.permit().and_then(|(rig, permit)| rig.motors.lease(permit, preparation)?.go(goal, pace));
        // A stop or a fault shows in the state.
        let refusal = went.err().filter(|failure| failure.code == Code::Unsafe);
        task.controller.warnings.set(Topic::Jog, refusal.map(|failure| failure.message));
    });
}

impl Controller {
    /// Moves one joint or makes one step.
    pub fn jog(self: &Arc<Self>, jog: &Jog, asked: Instant) -> Result<(), Failure> {
        let (task, (goal, pace)) = self.admit(Command::Jog, asked, |_, rig| {
            let goal = jog.goal(&rig.description, rig.motors.position().last_known())?;
            rig.motors.preview(&goal)?;
            Ok((goal, jog.pace(&rig.description)?))
        })?;
        task.shared().cube.forget();
        go(task, Preparation::Usual, goal, pace);
        Ok(())
    }

    /// After a stop, brings the joints to rest. After a fault, homes them or takes them to be there. First checks that
    /// wait after a stop are ended by it.
    pub fn reset(self: &Arc<Self>, asked: Instant) -> Result<(), Failure> {
        let mut shared = lock(&self.shared);
        shared.is_dismissed = shared.task_since.is_some() && !self.latch.is_busy() && !self.latch.overtakes(asked);
        let waiting = shared.is_dismissed.then(|| shared.thread.take()).flatten();
        drop(shared);
        waiting.map(|thread| thread.join());
        let at_rest =
            |rig: &Rig| rig.motors.position().known().is_ok_and(|at| rig.description.mechanism().is_at_rest(at));
        let (task, was_at_rest) = self.admit(Command::Reset, asked, |_, rig| Ok(at_rest(rig)))?;
        if !was_at_rest {
            task.shared().cube.forget_if_known();
        }
        let pace = task.rig.description.careful_pace();
        go(task, Preparation::Reset, Goal::Rest, pace);
        Ok(())
    }

    /// Takes a person's word for what lies in the robot.
    pub fn tell_cube(&self, request: &CubeRequest) -> Result<CubeStatus, Failure> {
        let known = KnownCube::told(request.cube.parse()?, request.colours);
        let mut shared = lock(&self.shared);
        let (state, reason) = self.state(&mut shared);
        if shared.task_since.is_some() || !matches!(state, State::Idle | State::Starting) {
            let why = reason.map_or("wait for it, or stop it".to_owned(), |reason| reason.message);
            return Err(not_now(state, why));
        }
        shared.race.iter().try_for_each(Race::leaves_the_robot_free)?;
        shared.cube.set(Some(known), None);
        Ok(shared.cube.status())
    }

    /// Has the package's helper do something that needs root.
    pub fn ask_system(&self, action: SystemAction) -> Result<(), Failure> {
        match self.status().state {
            _ if self.platform.is_simulated() => {
                Err(Failure::new(Code::Usage, "a simulated robot leaves this computer alone"))
            }
            State::Busy => Err(not_now(State::Busy, "wait for it, or stop it")),
            _ => action.ask_for(),
        }
    }
}
