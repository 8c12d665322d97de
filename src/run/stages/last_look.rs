//! The verify stage, and the owner of "seen solved": [`Seen`] can be made only in this file.

use super::reading::ReadCube;
use crate::cube::{Cube, Places, Stickers};
use crate::error::Failure;
use crate::records::FrameUse;
use crate::robot::Ending;
use crate::run::tools::progress::RunStage;
use crate::run::tools::shot::Shot;
use crate::run::tools::toolset::Tools;
use crate::vision::{Agreement, Reading};

/// Proof that frames taken after the last twist showed all twenty pieces of a cube, and left no
/// other cube possible.
pub(crate) struct Seen {
    cube: Cube,
    twists: usize,
}

impl Seen {
    /// Whether it shows a solved cube, and still holds in a run that has made so many `twists`.
    pub fn proves_solved(&self, twists: usize) -> bool {
        self.cube.is_solved() && self.twists == twists
    }
}

/// What the shots since the last twist have shown.
#[derive(Clone, Copy)]
struct Witness<'a> {
    reading: &'a Reading,
    expected: Stickers,
    twists: usize,
    shown: Places,
    confirmed: Places,
}

impl Witness<'_> {
    /// Takes a shot into account, unless it is from before a twist, shows no cube, or shows another one.
    fn accept(&mut self, shot: &Shot) -> bool {
        let comparison = self.reading.check(&shot.look(), &self.expected);
        let counts =
            shot.from.twists == self.twists && shot.found.is_ok() && comparison.agreement != Agreement::Differs;
        if counts {
            self.shown = self.shown | shot.from.places();
            self.confirmed = self.confirmed | comparison.confirmed;
        }
        counts
    }

    /// Whether it would be satisfied after also seeing `more`, with `least` stickers shown in all.
    fn would_suffice(&self, more: Places, least: usize) -> bool {
        (self.shown | more).len() >= least && (self.confirmed | more).identify(&self.expected)
    }

    fn conclude(&self, cube: Cube) -> Option<Seen> {
        self.confirmed.identify(&self.expected).then_some(Seen { cube, twists: self.twists })
    }
}

/// Looks at the cube on the way to rest. `None` if it cannot be seen to be `target`.
pub(crate) fn last_look(tools: &mut Tools, read: &ReadCube, target: Cube) -> Result<Option<Seen>, Failure> {
    let _stage = tools.journal.enter(RunStage::Verify);
    let reading = &read.reading;
    let twists = tools.mover.track().twists;
    let mut witness =
        Witness { reading, expected: target.stickers(), twists, shown: Places::NONE, confirmed: Places::NONE };
    // If nothing was twisted, the scan's own pictures come after the last twist.
    let mut with_scan = witness;
    if read.scan.shots().all(|shot| with_scan.accept(shot)) {
        witness = with_scan;
    }
    // A sticker that was read only because the cube must be legal may hide a misassembled piece.
    let least = if reading.is_plain { 9 * tools.rig.description.vision.verify_faces.0 } else { Places::ALL.len() };
    let before = witness;
    if !before.would_suffice(Places::NONE, least)
        && !gather(tools, &mut witness, |more| before.would_suffice(more, least))?
    {
        return Ok(None);
    }
    let unconfirmed = !witness.confirmed;
    if witness.conclude(target).is_none() {
        tools.journal.decide("looking further, as some pieces were not clear".to_owned());
        if !gather(tools, &mut witness, |more| more.includes(unconfirmed))? {
            return Ok(None);
        }
    }
    Ok(witness.conclude(target))
}

/// Shows the witness places that are `enough`. Says whether it accepted every shot.
fn gather(tools: &mut Tools, witness: &mut Witness, enough: impl Fn(Places) -> bool) -> Result<bool, Failure> {
    let journal = tools.journal;
    let mut accepted = true;
    let route = tools.planner.tour(tools.mover.pose(), enough, Ending::AtRest);
    tools.tour(&route, !witness.confirmed, |shot, _| {
        let file = journal.keep(&shot, FrameUse::Verify);
        accepted = witness.accept(&shot);
        if !accepted {
            journal.decide(format!("the cube does not look as it should in {file}"));
        }
        accepted
    })?;
    Ok(accepted)
}
