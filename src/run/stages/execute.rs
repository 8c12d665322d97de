//! The execute stage: makes a plan's steps while the cameras keep watch.
//!
//! The motors have leave for only a few twists beyond the last sight of the cube. Frames that come
//! free between steps renew it; where none does, the robot pauses for a look.

use std::time::Instant;

use super::plan::Plan;
use crate::error::Failure;
use crate::hardware::motors::Motion;
use crate::records::FrameUse;
use crate::robot::{Step, View};
use crate::run::tools::journal::Journal;
use crate::run::tools::mover::Track;
use crate::run::tools::photographer::{Capture, Photographer, viewpoint};
use crate::run::tools::progress::RunStage;
use crate::run::tools::shot::Shot;
use crate::run::tools::toolset::Tools;
use crate::vision::{Agreement, Reading};

/// The most quarter twists that follow the last sight of the cube. If it is gone, somebody's hand
/// has just been in the machine.
const UNSEEN_TWISTS: usize = 6;
/// Steps that flow into each other are heard of together, and the next has begun by then.
const STEPS_AHEAD: usize = 4;
/// After this many needless pauses, frames in passing no longer raise an alarm in this run.
const FALSE_ALARMS: usize = 2;

/// Whether the cube went as planned, as far as the cameras could tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Course {
    AsPlanned,
    Slipped,
}

/// With a `reading` to compare with, it ends early when the cube has slipped. It fails if the cube is gone.
pub(crate) fn execute<'a>(
    tools: &mut Tools<'a, '_>,
    mut plan: Plan<'a>,
    reading: Option<&Reading>,
) -> Result<Course, Failure> {
    let _stage = tools.journal.enter(RunStage::Execute);
    let every = tools.rig.description.vision.check_every_twists.0;
    let mut false_alarms = 0;
    let mut unchecked = 0;
    let mut looked_at = tools.mover.track().twists;
    loop {
        let mut twisting = (1..).zip(&plan.steps).filter(|(_, step)| step.quarter_twists() > 0);
        let due = reading.and(every.checked_sub(unchecked + 1)).and_then(|skipped| twisting.nth(skipped));
        let steps = &plan.steps[..due.map_or(plan.steps.len(), |(steps, _)| steps)];
        let (made, alarmed) = make_watched(tools, steps, reading.filter(|_| false_alarms < FALSE_ALARMS))?;
        let is_due = due.is_some() && made == steps.len();
        unchecked =
            if is_due { 0 } else { unchecked + steps[..made].iter().filter(|step| step.quarter_twists() > 0).count() };
        plan.steps.drain(..made);
        if plan.steps.is_empty() {
            return Ok(Course::AsPlanned);
        }
        tools.mover.sit_out_pause()?;
        // Between single steps, a detour to look after each would undo them.
        let robot = &tools.rig.description;
        let track = tools.mover.track();
        let is_worth_a_look = track.twists > looked_at || !robot.mechanism().views(track.pose.stance).is_empty();
        if !(alarmed || is_due || robot.keeps_watch() && is_worth_a_look) {
            continue;
        }
        looked_at = track.twists;
        // A look that only shows the cube to be there need not be clear.
        let bearable = if alarmed || is_due { Agreement::Agrees } else { Agreement::Unclear };
        let planned = tools.mover.pose();
        if inspect(tools, reading, bearable)? == Course::Slipped {
            return Ok(Course::Slipped);
        }
        false_alarms += usize::from(alarmed);
        if tools.mover.pose() != planned {
            plan.resume(tools.journal, &tools.planner, planned, tools.mover.pose());
        }
    }
}

/// How a shot compares with the cube as it should be, if that is known.
fn agreement(reading: Option<&Reading>, shot: &Shot, track: Track) -> Agreement {
    let look = shot.look().without(track.misread);
    let compared = reading.zip(track.stickers).map(|(reading, stickers)| reading.check(&look, &stickers));
    compared.map_or(Agreement::Agrees, |comparison| comparison.agreement)
}

/// A proper look, at a standstill.
fn inspect(tools: &mut Tools, reading: Option<&Reading>, bearable: Agreement) -> Result<Course, Failure> {
    let track = tools.mover.track();
    let is_bearable = |shot: &Shot| agreement(reading, shot, track) <= bearable;
    let shots = tools.look(is_bearable)?;
    let Some(poor) = shots.iter().find(|shot| shot.found.is_err() || !is_bearable(shot)) else {
        return Ok(Course::AsPlanned);
    };
    let file = tools.journal.keep(poor, FrameUse::Check);
    if let Err(missing) = poor.found.clone() {
        return Err(Failure {
            message: format!("the cube was lost from sight in mid-run: {}", missing.message),
            ..missing
        });
    }
    tools.journal.decide(format!("the cube does not look as it should in {file}"));
    Ok(Course::Slipped)
}

/// Gives the number of steps made, and whether a frame in passing showed what should not be there.
fn make_watched(tools: &mut Tools, steps: &[&Step], reading: Option<&Reading>) -> Result<(usize, bool), Failure> {
    let mut tracks = vec![tools.mover.track()];
    steps.iter().enumerate().for_each(|(at, step)| tracks.push(tracks[at].after(step)));
    let keeps_watch = tools.rig.description.keeps_watch();
    let views = if keeps_watch { tools.rig.description.mechanism().distinct_views() } else { Vec::new() };
    let mut lookout = Lookout { steps, tracks, views, reading, began: Instant::now(), alarmed: false };
    let journal = tools.journal;
    let photographer = &mut tools.photographer;
    let before = tools.journal.progress().steps_done;
    let allowed = if keeps_watch { lookout.allowed_after(0) } else { steps.len() };
    let made = tools.mover.make(steps, allowed, |motion, ends| {
        journal.progress().steps_done = before + ends.len();
        lookout.watch(photographer, journal, motion, ends);
    })?;
    journal.progress().steps_done = before + made;
    Ok((made, lookout.alarmed))
}

/// Judges the frames that come while some steps are made.
struct Lookout<'a> {
    steps: &'a [&'a Step],
    /// The cube before the first step, and after each.
    tracks: Vec<Track>,
    views: Vec<&'a View>,
    reading: Option<&'a Reading>,
    began: Instant,
    alarmed: bool,
}

impl Lookout<'_> {
    /// How many steps may be made in all, if the cube was there after `seen` of them.
    fn allowed_after(&self, seen: usize) -> usize {
        self.tracks.partition_point(|track| track.twists <= self.tracks[seen].twists + UNSEEN_TWISTS) - 1
    }

    fn watch(&mut self, photographer: &mut Photographer, journal: &Journal, motion: &Motion, ends: &[Instant]) {
        for view in self.views.iter().filter(|_| !self.alarmed).copied().collect::<Vec<_>>() {
            let Some(frame) = photographer.glimpse(view, self.began) else { continue };
            let earliest = ends.partition_point(|&end| end < frame.taken_after).saturating_sub(1);
            let possible = &self.tracks[earliest..self.tracks.len().min(ends.len() + STEPS_AHEAD + 1)];
            let mut shot = photographer.examine(Capture { frame, from: viewpoint(view, possible[0]) });
            if shot.found.is_err() {
                continue;
            }
            let under_way = possible.iter().zip(&self.steps[earliest..]);
            let halfway = under_way.flat_map(|(track, step)| track.halfway_through(step));
            self.alarmed = possible.iter().copied().chain(halfway).all(|track| {
                shot.from = viewpoint(view, track);
                agreement(self.reading, &shot, track) == Agreement::Differs
            });
            if self.alarmed {
                journal.decide(format!("pausing to look, as a frame near step {} is not as planned", ends.len()));
                return motion.allow(0);
            }
            motion.allow(self.allowed_after(earliest));
        }
    }
}
