//! Updates a rig's learned colours from looks at known cubes.
//!
//! The light of each look is taken out before its colours are stored, and the whole memory then moves
//! a little towards that light. So colours that were seen on different days still fit together.

use toml_edit::DocumentMut;

use super::memory::{MAX_TIMES, Memory};
use super::stored::write_learned;
use crate::cube::{Face, Stickers};
use crate::settings;
use crate::vision::calibration::VERSION;
use crate::vision::grid::CENTRE;
use crate::vision::read::colour::rig::known::KnownCubeFit;
use crate::vision::read::colour::rig::learned::LearnedColours;
use crate::vision::{Calibration, Look};

/// One in so many stickers may look like another colour, under glare.
const AT_ODDS_ONE_IN: usize = 6;
/// Colours that were sorted by another cube's stickers are all alike, and closer than this.
const MIN_SEPARATION: f32 = 1.0;

/// Whether a look at spots can be of this cube, whatever its colours are.
pub(crate) fn shows(look: &Look, cube: &Stickers) -> bool {
    look.is_at_spots() && look.blurred.is_empty() && fits(look, &KnownCubeFit::new(look, cube.0.map(Face::index), None))
}

fn fits(look: &Look, known: &KnownCubeFit) -> bool {
    known.mismatches().len() * AT_ODDS_ONE_IN <= look.places().len() && known.separation() >= MIN_SEPARATION
}

/// Adds how these cubes looked at the calibration's spots. A look that does not show its cube is left out.
pub(crate) fn teach(document: &mut DocumentMut, calibration: &Calibration, seen: &[(Look, Stickers)]) {
    let seen: Vec<_> = seen.iter().filter(|(look, cube)| shows(look, cube)).collect();
    if seen.is_empty() {
        return;
    }
    let mut memory = calibration.memory();
    seen.iter().for_each(|(look, cube)| remember(&mut memory, look, cube));
    let size = |number: usize| seen.iter().find_map(|(look, _)| look.sizes.get(&number).copied());
    let sizes: Option<Vec<_>> = (0..calibration.pictures()).map(size).collect();
    settings::set(document, "version", VERSION);
    write_learned(document, &calibration.spots(), &memory, &sizes.unwrap_or_default());
}

fn remember(memory: &mut Memory, look: &Look, cube: &Stickers) {
    let labels = cube.0.map(Face::index);
    if let Some(order) = LearnedColours::new(memory)
        .and_then(|learned| KnownCubeFit::new(look, labels, None).changed_orientation(&learned))
    {
        for (at, colours) in memory.0.iter_mut().enumerate() {
            *colours = if at % 9 == CENTRE { [None; 6] } else { order.map(|colour| colours[colour]) };
        }
    }
    let light =
        LearnedColours::new(memory).map(|learned| KnownCubeFit::new(look, labels, Some(&learned)).light(&learned));
    for (at, seen) in look.colours().into_iter().enumerate().filter_map(|(at, seen)| Some((at, seen?))) {
        let Some(light) = &light else {
            memory.add(at, labels[at], seen);
            continue;
        };
        memory.add(at, labels[at], light.applied(seen, at, labels[at], -1.0));
        let looks: u8 = memory.0[at].iter().flatten().map(|seen| seen.times).sum();
        for (colour, seen) in
            memory.0[at].iter_mut().enumerate().filter_map(|(colour, seen)| Some((colour, seen.as_mut()?)))
        {
            seen.colour = light.applied(seen.colour, at, colour, 1.0 / f32::from(looks.min(MAX_TIMES)));
        }
    }
}
