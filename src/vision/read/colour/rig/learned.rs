//! Estimates how each colour should look at each place of a fixed rig, from the few times that it was seen.
//!
//! One sighting is noisy and most colours have none at first, so the places pool what they know: a
//! colour is its mean, in the light of its face, in the light of its place, and only then what is
//! left of its own.

use std::array;
use std::sync::Arc;

use crate::vision::Rgb;
use crate::vision::grid::CENTRE;
use crate::vision::linear::LeastSquares;
use crate::vision::read::colour::sample::{Log, Space, below_white, minus, plus, times};
use crate::vision::spots::memory::{ColourRecord, Memory};

/// The sightings after which a colour's own look at a place counts as much as what the others imply.
const HALF_TRUSTED: f32 = 2.0;
/// How many sightings' worth of doubt holds the brightness, tint and sheen of a face at none.
const FACE_DOUBT: [f32; 3] = [0.2, 2.0, 1.0];
/// The same for one place within its face.
const PLACE_DOUBT: [f32; 3] = [2.0, 6.0, 2.0];
/// Alternations between the means and the lights.
const ROUNDS: usize = 4;

/// By place and colour.
pub(in crate::vision) type Offsets = [[Log; 6]; 54];

#[derive(Clone, Debug)]
pub(in crate::vision) struct LearnedColours {
    pub(in crate::vision) space: Space,
    pub(in crate::vision) means: [Log; 6],
    pub(in crate::vision) offsets: Arc<Offsets>,
}

/// One colour at one place, as it is remembered.
struct Entry {
    at: usize,
    colour: usize,
    log: Log,
    weight: f32,
}

impl LearnedColours {
    /// `None` until every colour has been seen somewhere.
    pub fn new(memory: &Memory) -> Option<LearnedColours> {
        let space = Space::around(memory.entries().map(|(.., seen)| seen.colour));
        let entry = |(at, colour, seen): (usize, usize, ColourRecord)| Entry {
            at,
            colour,
            log: space.log(seen.colour),
            weight: f32::from(seen.times),
        };
        let (centres, entries): (Vec<Entry>, Vec<Entry>) =
            memory.entries().map(entry).partition(|entry| entry.at % 9 == CENTRE);
        let mut means = [[0.0; 3]; 6];
        let mut offsets = [[[0.0; 3]; 6]; 54];
        for _ in 0..ROUNDS {
            for (colour, mean) in means.iter_mut().enumerate() {
                let own = entries.iter().filter(|entry| entry.colour == colour);
                let weight = Some(own.clone().map(|entry| entry.weight).sum::<f32>()).filter(|&sum| sum > 0.0)?;
                let unlit = own.map(|entry| times(minus(entry.log, offsets[entry.at][colour]), entry.weight / weight));
                *mean = unlit.fold([0.0; 3], plus);
            }
            offsets = [[[0.0; 3]; 6]; 54];
            for (size, doubt) in [(9, FACE_DOUBT), (1, PLACE_DOUBT)] {
                for group in entries.chunk_by(|a, b| a.at / size == b.at / size) {
                    let light = light_on(group, &means, &offsets, doubt);
                    for place in &mut offsets[group[0].at / size * size..][..size] {
                        *place = array::from_fn(|colour| plus(place[colour], light[colour]));
                    }
                }
            }
        }
        let own = entries.iter().map(|entry| (entry, entry.weight / (entry.weight + HALF_TRUSTED)));
        // A centre may be a shaft, which says nothing about other colours, and they nothing about it.
        for (entry, trust) in own.chain(centres.iter().map(|entry| (entry, 1.0))) {
            let offset = &mut offsets[entry.at][entry.colour];
            *offset = plus(*offset, times(minus(entry.log, plus(means[entry.colour], *offset)), trust));
        }
        Some(LearnedColours { space, means, offsets: Arc::new(offsets) })
    }

    /// The colour of each face's centre, in the rig's average light.
    pub fn colours(&self) -> [Rgb; 6] {
        self.means.map(|mean| self.space.rgb(mean))
    }
}

/// What one light must add to each colour to explain what is still unexplained in `group`.
fn light_on(group: &[Entry], means: &[Log; 6], offsets: &Offsets, [brightness, tint, sheen]: [f32; 3]) -> [Log; 6] {
    let below_white = below_white(means);
    let mut problem = LeastSquares::<5>::new();
    for entry in group {
        let rest = minus(entry.log, plus(means[entry.colour], offsets[entry.at][entry.colour]));
        for (channel, rest) in rest.into_iter().enumerate() {
            problem.observe(&[(channel, 1.0), (3, 1.0), (4, below_white[entry.colour][channel])], rest, entry.weight);
        }
    }
    for (unknown, doubt) in [tint, tint, tint, brightness, sheen].into_iter().enumerate() {
        problem.observe(&[(unknown, 1.0)], 0.0, doubt);
    }
    let light = problem.solve().unwrap_or_default();
    below_white.map(|below| array::from_fn(|channel| light[channel] + light[3] + light[4] * below[channel]))
}
