//! The plan stage: from moves to the fastest steps that make them.

use super::solve::Solution;
use crate::cube::{Move, Orientation, spell};
use crate::records::{PlannedStep, TaughtStage};
use crate::robot::{Ending, Planner, Pose, Step};
use crate::run::tools::journal::Journal;
use crate::run::tools::progress::RunStage;

pub(crate) struct Plan<'a> {
    /// The steps that are still to be made.
    pub steps: Vec<&'a Step>,
    ending: Ending,
}

pub(crate) fn plan<'a>(
    journal: &Journal,
    planner: &Planner<'a>,
    from: Pose,
    solution: &Solution,
    ending: Ending,
) -> Plan<'a> {
    let _stage = journal.enter(RunStage::Plan);
    let steps = planner.route(from, &solution.moves, ending).steps;
    let teaching = teaching(planner, from, solution, &steps);
    let mut progress = journal.progress();
    progress.steps = PlannedStep::list(&steps);
    progress.steps_done = 0;
    progress.teaching = teaching;
    Plan { steps, ending }
}

/// Where each stage ends among `steps`. The planner merges moves across stages, so their twists are counted.
fn teaching(planner: &Planner, from: Pose, solution: &Solution, steps: &[&Step]) -> Vec<TaughtStage> {
    let twist_ends = |steps: &[&Step]| -> Vec<usize> {
        (1..=steps.len()).filter(|&made| steps[made - 1].quarter_twists() > 0).collect()
    };
    let ends = twist_ends(steps);
    let mut so_far = Vec::new();
    let mut end_step = 0;
    let taught = solution.stages.iter().map(|stage| {
        so_far.extend(stage.moves());
        let twists = twist_ends(&planner.route(from, &Orientation::HOME.after_all(&so_far).1, Ending::Anywhere).steps);
        end_step = ends.iter().take(twists.len()).fold(end_step, |end, &next| end.max(next));
        TaughtStage { name: stage.name.to_owned(), moves: spell(&stage.moves()), end_step }
    });
    taught.collect()
}

impl<'a> Plan<'a> {
    /// The same moves from `now`, where a look has taken the robot from the pose `planned`.
    pub fn resume(&mut self, journal: &Journal, planner: &Planner<'a>, planned: Pose, now: Pose) {
        let effects: Vec<Move> = self.steps.iter().flat_map(|step| step.effect.clone()).collect();
        self.steps = planner.route(now, &planned.orientation.after_all(&effects).1, self.ending).steps;
        let mut progress = journal.progress();
        let done = progress.steps_done;
        let before = progress.steps.len();
        let after = done + self.steps.len();
        for stage in progress.teaching.iter_mut().filter(|stage| stage.end_step > done) {
            stage.end_step = (stage.end_step + after).saturating_sub(before).max(done + 1);
        }
        progress.steps.splice(done.., PlannedStep::list(&self.steps));
    }
}
