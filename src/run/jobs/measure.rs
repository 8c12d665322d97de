//! Times each kind of step on the robot itself, so that the planner prices them truly.

use std::collections::BTreeMap;

use crate::cube::{FaceMove, Orientation};
use crate::error::Failure;
use crate::robot::Ending;
use crate::run::stages::execute::execute;
use crate::run::stages::plan::plan;
use crate::run::stages::scan::find_cube;
use crate::run::tools::progress::RunStage;
use crate::run::tools::toolset::Tools;

/// The median of three bears one hiccup.
const TIMES: usize = 3;

/// Proposes `robot.step_ms`, and leaves the cube as it was.
pub(crate) fn measure(tools: &mut Tools) -> Result<(), Failure> {
    find_cube(tools)?;
    let rig = tools.rig;
    let stage = tools.journal.enter(RunStage::Execute);
    let mechanism = rig.description.mechanism();
    let clock = &rig.ports.clock;
    let mut times = BTreeMap::<&str, Vec<u32>>::new();
    let mut made = Vec::<FaceMove>::new();
    for name in mechanism.step_names().into_iter().flat_map(|name| [name; TIMES]) {
        // From where the joints stand, if it can be made there.
        let here = tools.mover.pose();
        let named = |from: usize| Some((from, mechanism.steps_from(from).iter().find(|step| step.name == name)?));
        let (from, step) =
            [here.stance].into_iter().chain(0..mechanism.stances()).find_map(named).expect("it is a step");
        tools.mover.travel(&tools.planner.route(here, &[], Ending::InStance(from)).steps, || ())?;
        tools.mover.sit_out_pause()?;
        made.extend(tools.mover.pose().orientation.after_all(&step.effect).1);
        let began = clock.now();
        tools.mover.travel(&[step], || ())?;
        times.entry(name).or_default().push((clock.now() - began).as_millis() as u32);
        if step.quarter_twists() > 0 && rig.description.keeps_watch() {
            tools.look(|_| true)?.into_iter().try_for_each(|shot| shot.found.map(drop))?;
        }
    }
    drop(stage);
    let undo: Vec<FaceMove> = made.iter().rev().map(|turn| turn.inverse()).collect();
    let back = plan(tools.journal, &tools.planner, tools.mover.pose(), &undo.into(), Ending::Lying(Orientation::HOME));
    execute(tools, back, None)?;
    let median = |(name, mut times): (&str, Vec<u32>)| {
        times.sort_unstable();
        (format!("robot.step_ms.{name}"), times[TIMES / 2].clamp(1, 60_000))
    };
    tools.journal.progress().proposal = times.into_iter().map(median).collect();
    Ok(())
}
