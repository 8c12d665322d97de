//! What a look at a known cube says about a rig's colours, and about the light of that moment.

use std::array;

use super::centres::{AS_IT_IS, like};
use super::explain::as_learned;
use super::learned::Familiar;
use crate::cube::Places;
use crate::vision::read::colour::palette::Order;
use crate::vision::read::colour::sample::{Log, mean, minus, plus, times};
use crate::vision::read::colour::search::Fit;
use crate::vision::read::colour::{Labels, Model, Samples, strain};
use crate::vision::{Look, Rgb};

/// A sticker is not as it should be if its colour costs this much more than its likeliest.
const AT_ODDS: f32 = 3.0;

/// A look at spots, fitted to the colours that its stickers are known to have.
pub(in crate::vision) struct Known {
    scan: Samples,
    fit: Fit,
}

impl Known {
    pub fn new(look: &Look, labels: Labels, familiar: Option<&Familiar>) -> Known {
        let scan = Samples::knowing(look, [None; 6], familiar.cloned());
        let start = familiar.map_or_else(|| by_averages(&scan, &labels), |familiar| as_learned(&scan, familiar));
        // The first fit starts from a wide scatter, and leaves it too wide.
        let fit = Fit::of(&scan, Fit::of(&scan, start, labels).model, labels);
        Known { scan, fit }
    }

    /// The stickers that look like another colour than they should have.
    pub fn at_odds(&self) -> Places {
        (0..54).filter(|&at| strain(&self.fit.costs[at], self.fit.labels[at]) > AT_ODDS).collect()
    }

    /// The distance between the two colours that are most alike, in units of scatter.
    pub fn separation(&self) -> f32 {
        self.fit.model.closest_colours().1
    }

    /// Which of the `familiar` colours is now on each face, if the cube is clearly held another way.
    pub fn held_otherwise(&self, familiar: &Familiar) -> Option<Order> {
        let hold = like(&[self.fit.model.colours()], &familiar.colours());
        Some(hold.order).filter(|&order| hold.is_certain && order != AS_IT_IS)
    }

    /// How this look's light differs from the light in which `familiar` was learned.
    pub fn light(&self, familiar: &Familiar) -> Light {
        let now = self.fit.model.appearances();
        let shift = |at: usize, colour: usize| {
            let learned = plus(familiar.means[colour], familiar.offsets[at][colour]);
            minus(
                familiar.space.log(self.scan.space.rgb(now[at][colour])),
                familiar.space.log(familiar.space.rgb(learned)),
            )
        };
        Light { familiar: familiar.clone(), shifts: array::from_fn(|at| array::from_fn(|colour| shift(at, colour))) }
    }
}

fn by_averages(scan: &Samples, labels: &Labels) -> Model {
    let of = |colour| mean(scan.seen().filter(|&(at, _)| labels[at] == colour).map(|(_, cell)| cell.first.log));
    Model::starting_from(array::from_fn(of), scan.space)
}

/// What the light of one look does to each colour at each place.
pub(in crate::vision) struct Light {
    familiar: Familiar,
    shifts: [[Log; 6]; 54],
}

impl Light {
    /// A colour at a place, with `share` of this light added; -1 takes it out.
    pub fn applied(&self, rgb: Rgb, at: usize, colour: usize, share: f32) -> Rgb {
        let space = self.familiar.space;
        space.rgb(plus(space.log(rgb), times(self.shifts[at][colour], share)))
    }
}
