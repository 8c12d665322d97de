//! How cameras at a cube's corners learn: from moves on a solved cube, and later from each solve.

use crate::cube::{Cube, FaceMove, Places, sticker_name};
use crate::error::{Code, Failure, Problem};
use crate::records::{FrameUse, PlannedStep};
use crate::robot::{Ending, Pose, Step};
use crate::run::known_cube::KnownCube;
use crate::run::rig::Rig;
use crate::run::tools::photographer::Capture;
use crate::run::tools::progress::{Progress, RunStage};
use crate::run::tools::shot::Shot;
use crate::run::tools::toolset::Tools;
use crate::vision::{self, Calibration};

/// Makes the lesson's moves and takes them back, so that the cube ends as it began, whichever motor is
/// really on which face. Then it writes what the pictures have shown.
pub(crate) fn learn_spots(tools: &mut Tools) -> Result<(), Failure> {
    let stage = tools.journal.enter(RunStage::Execute);
    let driven = tools.rig.description.mechanism().driven_faces();
    let groups = vision::lesson(&driven);
    let mut planned = groups.concat();
    planned.extend(groups.iter().flatten().rev().map(|turn| turn.inverse()));
    tools.journal.progress().steps =
        PlannedStep::list(&Vec::from_iter(planned.iter().flat_map(|&turn| steps(tools, turn))));

    let first = tools.capture()?;
    let frames = |taken: &[Capture]| taken.iter().map(|capture| capture.frame.jpeg.clone()).collect::<Vec<_>>();
    let mut looks = vec![frames(&first)];
    let mut made = Vec::new();
    let photographed = groups.iter().try_for_each(|group| {
        group.iter().try_for_each(|&turn| make(tools, turn).map(|()| made.push(turn)))?;
        tools.capture().map(|taken| looks.push(frames(&taken)))
    });
    // After a stop or a fault of the motors, this is refused before anything moves.
    let undone = made.iter().rev().try_for_each(|turn| make(tools, turn.inverse()));
    drop(stage);

    let _stage = tools.journal.enter(RunStage::Classify);
    let discovery = photographed.and(undone).and_then(|()| {
        // A motor that is miswired has a remedy of its own. Anything else is most often a cube that was not solved.
        let named = |failure: Failure| {
            if failure.code == Code::Config { failure } else { failure.named(Problem::LearningFailed) }
        };
        vision::discover(&driven, &looks).map_err(named)
    });
    if let Ok(discovery) = &discovery {
        tools.rig.calibration.edit(|document| discovery.write_into(document))?;
        tools.journal.decide(tell_unseen(discovery.unseen()));
        // Whoever asks for a lesson says that the cube is solved, and the pictures have borne that out.
        tools.mover.know_cube(KnownCube::told(Cube::SOLVED, None), Places::NONE, 0);
    }
    let calibration = tools.rig.calibration.in_force().calibration;
    for capture in first {
        let shot = Shot::new(capture.frame.jpeg, capture.from, &calibration);
        let file = tools.journal.keep(&shot, FrameUse::Scan(None));
        tools.journal.progress().scan.add(file, shot);
    }
    discovery.map(drop)
}

fn steps<'a>(tools: &Tools<'a, '_>, turn: FaceMove) -> Vec<&'a Step> {
    tools.planner.route(Pose::START, &[turn], Ending::Anywhere).steps
}

/// One face by itself, with no corner cut: a motor may be on another face than the config says.
fn make(tools: &mut Tools, turn: FaceMove) -> Result<(), Failure> {
    tools.mover.travel(&steps(tools, turn), || ())?;
    tools.journal.progress().steps_done += 1;
    Ok(())
}

fn tell_unseen(unseen: Places) -> String {
    let names: Vec<String> = (0..54).filter(|&place| unseen.contains(place)).map(sticker_name).collect();
    match names.len() {
        0 => "the cameras see all 48 stickers that move".to_owned(),
        count => format!("the cameras see {} of the 48 stickers that move; {} follow", 48 - count, names.join(" ")),
    }
}

/// A solve that the last look has borne out proves its scan right, so that scan joins what is learned.
/// `used` is the calibration by which it was read.
pub(crate) fn learn_from_solve(rig: &Rig, progress: &Progress, used: &Calibration) {
    let Some(Ok(reading)) = &progress.verdict else { return };
    let now = rig.calibration.in_force().calibration;
    if progress.scan.by_spots().is_empty() || !rig.description.vision.keep_learning || now != *used {
        return;
    }
    let seen = [(progress.scan.look(), reading.cube.stickers())];
    if let Err(error) = rig.calibration.edit(|document| vision::teach(document, &now, &seen)) {
        tracing::warn!("this solve teaches nothing, as {error}");
    }
}
