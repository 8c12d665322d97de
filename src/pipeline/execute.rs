//! The plan, execute and verify stages: making moves while the camera keeps watch.

use std::time::{Duration, Instant};

use super::PlannedStep;
use super::run::{Halt, Run, went_through};
use crate::cube::{Face, FaceMove, Move, Stickers};
use crate::hardware::camera::Frame;
use crate::hardware::motors::Event;
use crate::robot::{Ending, Pose, Step, Wanted};
use crate::vision::{Agreement, Reading, Sighting};

const WATCH_EVERY: Duration = Duration::from_millis(5);
/// A step's end is heard of late, and the next has begun by then.
const STEPS_AHEAD: usize = 2;
/// After this many needless pauses, frames in passing are no longer trusted in this run.
const FALSE_ALARMS: usize = 2;

/// Whether the cube is as it should be, as far as the camera could tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seen {
    AsPlanned,
    Otherwise,
}

fn twists(step: &Step) -> bool {
    !Pose::START.orientation.after_all(&step.effect).1.is_empty()
}

impl Run<'_> {
    /// Makes `moves`. With a `reading` to compare with, it ends early when the cube has slipped.
    pub(super) fn execute(
        &mut self,
        moves: &[FaceMove],
        ending: Ending,
        reading: Option<&Reading>,
    ) -> Result<Seen, Halt> {
        let mechanism = self.rig.mechanism();
        self.enter(Some("plan"));
        let mut route = mechanism.route(self.pose, moves, ending);
        {
            let mut record = self.record();
            (record.steps, record.steps_done) = (PlannedStep::list(&route), 0);
        }
        self.enter(Some("execute"));
        let every = self.rig.config.vision.check_every_twists.0;
        let mut false_alarms = 0;
        loop {
            let mut twisting = (1..).zip(&route.steps).filter(|(_, step)| twists(step));
            let pause = every.checked_sub(1).filter(|_| reading.is_some()).and_then(|skipped| twisting.nth(skipped));
            let planned = pause.map_or(route.steps.len(), |(steps, _)| steps);
            let made = self.make(&route.steps[..planned], reading.filter(|_| false_alarms < FALSE_ALARMS))?;
            route.steps.drain(..made);
            let Some(reading) = reading.filter(|_| !route.steps.is_empty()) else { return Ok(Seen::AsPlanned) };
            let before = self.pose;
            if self.inspect(reading)? == Seen::Otherwise {
                return Ok(Seen::Otherwise);
            }
            false_alarms += usize::from(made < planned);
            if self.pose != before {
                let effects: Vec<Move> = route.steps.iter().flat_map(|step| step.effect.clone()).collect();
                route = mechanism.route(self.pose, &before.orientation.after_all(&effects).1, ending);
                let mut record = self.record();
                let done = record.steps_done;
                record.steps.splice(done.., PlannedStep::list(&route));
            }
        }
    }

    /// Makes `steps`, or fewer if a frame in passing shows a face that should not be there. Gives
    /// the number made.
    fn make(&mut self, steps: &[&Step], mut reading: Option<&Reading>) -> Result<usize, Halt> {
        let mut motion = self.start(steps, true);
        let first = self.lying.unwrap_or(Stickers::SOLVED);
        let later = steps.iter().scan(first, |stickers, step| {
            *stickers = stickers.after(&step.effect);
            Some(*stickers)
        });
        let side = self.rig.mechanism().camera_side();
        let faces: Vec<[Face; 9]> = [first].into_iter().chain(later).map(|stickers| stickers.face(side)).collect();
        let (began, mut ends, mut checked) = (Instant::now(), Vec::new(), 0);
        loop {
            match motion.event(WATCH_EVERY) {
                Some(Event::Ended(ended)) => return went_through(ended).map(|()| ends.len()),
                Some(Event::StepDone(time)) => {
                    self.made(steps[ends.len()]);
                    self.record().steps_done += 1;
                    ends.push(time);
                }
                None => {
                    let new = |frame: &Frame| frame.number > checked && frame.taken_after > began;
                    let Some((known, frame)) = reading.zip(self.rig.camera.latest().filter(new)) else { continue };
                    checked = frame.number;
                    let earliest = ends.partition_point(|&end| end < frame.taken_after).saturating_sub(1);
                    let possible = &faces[earliest..faces.len().min(ends.len() + STEPS_AHEAD + 1)];
                    let differs =
                        |seen: &Sighting| possible.iter().all(|face| known.check(seen, face) == Agreement::Differs);
                    if self.develop(frame).sighting.as_ref().is_ok_and(differs) {
                        self.decide(format!("pausing to look, as a frame near step {} is not as planned", ends.len()));
                        motion.pause();
                        reading = None;
                    }
                }
            }
        }
    }

    fn agreement(&self, reading: &Reading, sighting: &Sighting, lying: Option<Stickers>) -> Agreement {
        let side = self.rig.mechanism().camera_side();
        lying.map_or(Agreement::Unclear, |stickers| reading.check(sighting, &stickers.face(side)))
    }

    /// A proper look at the face in view. Anything short of agreement calls for a new scan.
    fn inspect(&mut self, reading: &Reading) -> Result<Seen, Halt> {
        let agrees = |run: &Self, sighting: &Sighting| run.agreement(reading, sighting, run.lying) == Agreement::Agrees;
        let (view, shot) = self.look(agrees)?;
        if shot.sighting.as_ref().is_ok_and(|sighting| agrees(self, sighting)) {
            return Ok(Seen::AsPlanned);
        }
        let file = self.keep(&shot.frame, "check");
        self.decide(format!("{} does not look as it should in {file}", view.face));
        Ok(Seen::Otherwise)
    }

    /// Looks at several faces, on the way to rest.
    pub(super) fn verify(&mut self, reading: &Reading) -> Result<Seen, Halt> {
        self.enter(Some("verify"));
        let wanted = if reading.is_plain { self.rig.config.vision.verify_faces.0 } else { Face::ALL.len() };
        let tour = self.rig.mechanism().tour(self.pose, Wanted::Any(wanted), Ending::AtRest);
        let (Some(lying), start) = (self.lying, self.pose) else { return Ok(Seen::Otherwise) };
        // The stickers by the cube's own faces, which the tour leaves as they are.
        let undo: Vec<Move> = start.orientation.rotations().iter().rev().map(|turn| turn.inverse()).collect();
        let own = lying.after(&undo);
        let mut agreed = 0;
        self.tour(
            &tour.steps,
            |_| true,
            |run, pose, view, frame| {
                let file = run.keep(&frame, "verify");
                let lying = Some(own.after(&pose.orientation.rotations()));
                let seen = run.develop(frame).sighting;
                let agrees = seen.is_ok_and(|seen| run.agreement(reading, &seen, lying) == Agreement::Agrees);
                if !agrees {
                    run.decide(format!("{} does not look as it should in {file}", view.face));
                }
                agreed = if agrees { agreed + 1 } else { 0 };
                agrees
            },
        )?;
        Ok(if agreed >= wanted { Seen::AsPlanned } else { Seen::Otherwise })
    }
}
