//! Fits a look at a known cube, to measure a rig's colours and the light at that moment.

use std::array;

use super::centres::{IDENTITY, closest_orientation};
use super::explain::as_learned;
use super::learned::LearnedColours;
use crate::cube::Places;
use crate::vision::read::colour::palette::Order;
use crate::vision::read::colour::sample::{Log, mean, minus, plus, times};
use crate::vision::read::colour::search::Fit;
use crate::vision::read::colour::{Labels, Model, Samples, excess_cost};
use crate::vision::{Look, Rgb};

/// A sticker is not as it should be if its colour costs this much more than its likeliest.
const MISMATCH_COST: f32 = 3.0;

/// A look at spots, fitted to the colours that its stickers are known to have.
pub(in crate::vision) struct KnownCubeFit {
    scan: Samples,
    fit: Fit,
}

impl KnownCubeFit {
    pub fn new(look: &Look, labels: Labels, learned: Option<&LearnedColours>) -> KnownCubeFit {
        let scan = Samples::with_colours(look, [None; 6], learned.cloned());
        let start = learned.map_or_else(|| by_averages(&scan, &labels), |learned| as_learned(&scan, learned));
        // The first fit starts from a wide scatter, and leaves it too wide.
        let fit = Fit::of(&scan, Fit::of(&scan, start, labels).model, labels);
        KnownCubeFit { scan, fit }
    }

    /// The stickers that look like another colour than they should have.
    pub fn mismatches(&self) -> Places {
        (0..54).filter(|&at| excess_cost(&self.fit.costs[at], self.fit.labels[at]) > MISMATCH_COST).collect()
    }

    /// The distance between the two colours that are most alike, in units of scatter.
    pub fn separation(&self) -> f32 {
        self.fit.model.closest_colours().1
    }

    /// Which of the `learned` colours is now on each face, if the cube is clearly held another way.
    pub fn changed_orientation(&self, learned: &LearnedColours) -> Option<Order> {
        let orientation = closest_orientation(&[self.fit.model.colours()], &learned.colours());
        Some(orientation.order).filter(|&order| orientation.is_certain && order != IDENTITY)
    }

    /// How this look's light differs from the light in which `learned` was learned.
    pub fn light(&self, learned: &LearnedColours) -> LightShift {
        let now = self.fit.model.appearances();
        let shift = |at: usize, colour: usize| {
            let expected = plus(learned.means[colour], learned.offsets[at][colour]);
            minus(
                learned.space.log(self.scan.space.rgb(now[at][colour])),
                learned.space.log(learned.space.rgb(expected)),
            )
        };
        LightShift { learned: learned.clone(), shifts: array::from_fn(|at| array::from_fn(|colour| shift(at, colour))) }
    }
}

fn by_averages(scan: &Samples, labels: &Labels) -> Model {
    let of = |colour| mean(scan.seen().filter(|&(at, _)| labels[at] == colour).map(|(_, cell)| cell.first.log));
    Model::starting_from(array::from_fn(of), scan.space)
}

/// What the light of one look does to each colour at each place.
pub(in crate::vision) struct LightShift {
    learned: LearnedColours,
    shifts: [[Log; 6]; 54],
}

impl LightShift {
    /// A colour at a place, with `share` of this light added; -1 takes it out.
    pub fn applied(&self, rgb: Rgb, at: usize, colour: usize, share: f32) -> Rgb {
        let space = self.learned.space;
        space.rgb(plus(space.log(rgb), times(self.shifts[at][colour], share)))
    }
}
