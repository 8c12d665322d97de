//! The light on one face: a gain for exposure and white balance, a slope for a lamp that stands to
//! one side, and a sheen for a face that mirrors a window or a wall.

use std::array;

use super::sample::{Log, Match, dot};
use crate::vision::grid::cell;
use crate::vision::linear::LeastSquares;

/// How far exposure usually strays between faces, in log units: about 0.9 of a stop.
const EXPOSURE: f32 = 0.25;
/// How far white balance usually strays between faces.
const BALANCE: f32 = 0.065;
/// How much brightness usually changes from one sticker to the next.
const SLOPE: f32 = 0.07;
/// How much of the way to white the sheen on a face usually takes its colours, or away from it.
const SHEEN: f32 = 0.001;
/// Where single stickers mirror the room, whole faces do too.
const SHEEN_PER_GLOSS: f32 = 0.8;
/// The degrees of freedom of Student's t: automatic white balance swings far on a face of one colour.
const LAMP_FREEDOM: f32 = 8.0;

/// How a lamp close to the cube, or a lens that darkens its corners, lights each sticker. A scan has
/// one multiple of this for all its faces, its bulge.
const BULGE_SHAPE: [f32; 9] = [-0.5, 0.25, -0.5, 0.25, 1.0, 0.25, -0.5, 0.25, -0.5];

/// Three gains, two slopes and the sheen.
pub(super) const PARTS: usize = 6;

/// The directions in which lamps vary independently: brightness, two tints, the slopes and the sheen.
const AXES: [[f32; PARTS]; PARTS] = [
    [0.333, 0.333, 0.333, 0.0, 0.0, 0.0],
    [0.707, 0.0, -0.707, 0.0, 0.0, 0.0],
    [-0.408, 0.816, -0.408, 0.0, 0.0, 0.0],
    [0.0, 0.0, 0.0, 1.0, 0.0, 0.0],
    [0.0, 0.0, 0.0, 0.0, 1.0, 0.0],
    [0.0, 0.0, 0.0, 0.0, 0.0, 1.0],
];

/// The share of the usual spread that is allowed even to a camera that has been steady.
const MIN_SPREAD_SHARE: f32 = 0.6;

/// The gain of red, green and blue, the slope across and down, and the sheen.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lamp([f32; PARTS]);

impl Lamp {
    pub fn even([red, green, blue]: Log) -> Lamp {
        Lamp([red, green, blue, 0.0, 0.0, 0.0])
    }

    /// What it adds to a colour that lies `below_white`.
    pub fn gain(&self, below_white: Log) -> Log {
        array::from_fn(|channel| self.0[channel] + self.0[5] * below_white[channel])
    }

    /// How much brighter than the face as a whole the sticker at `place` is lit.
    pub fn shift_at(&self, place: usize, bulge: f32) -> f32 {
        let [across, down] = cell(place);
        self.0[3] * across + self.0[4] * down + bulge * BULGE_SHAPE[place]
    }

    pub fn adjust(&mut self, steps: &[f32]) {
        self.0.iter_mut().zip(steps).for_each(|(part, step)| *part += step);
    }

    fn along(&self, axis: usize) -> f32 {
        self.0.iter().zip(AXES[axis]).map(|(part, share)| part * share).sum()
    }
}

/// Asks for the steps that would remove one sticker's error. The lamp's unknowns begin at `lamp`.
/// `shared` has those of the sticker's colour and of the bulge, unless they are to stay as they are.
pub(super) fn observe<const N: usize>(
    problem: &mut LeastSquares<N>,
    (lamp, shared): (usize, Option<[usize; 2]>),
    place: usize,
    below_white: Log,
    found: &Match,
) {
    let [across, down] = cell(place);
    let [mean, bulge] = shared.unwrap_or_default();
    let unknowns = [lamp, lamp + 1, lamp + 2, lamp + 3, lamp + 4, lamp + 5, mean, mean + 1, mean + 2, bulge];
    for row @ [red, green, blue] in found.whitening {
        let all = red + green + blue;
        let sheen = dot(row, below_white);
        let factors = [red, green, blue, all * across, all * down, sheen, red, green, blue, all * BULGE_SHAPE[place]];
        let terms: [_; PARTS + 4] = array::from_fn(|at| (unknowns[at], factors[at]));
        problem.observe(&terms[..shared.map_or(PARTS, |_| PARTS + 4)], dot(row, found.error), found.weight());
    }
}

/// How far lamps stray along each of the [`AXES`].
#[derive(Clone, Copy, Debug)]
pub(super) struct Spread([f32; PARTS]);

impl Spread {
    /// For a scan whose stickers have this `gloss`.
    pub fn usual(gloss: f32) -> Spread {
        Spread([EXPOSURE, BALANCE, BALANCE, SLOPE, SLOPE, SHEEN + SHEEN_PER_GLOSS * gloss])
    }

    /// For the camera that took these faces. Even one that has been steady may stray a little.
    pub fn like(lamps: &[Lamp], gloss: f32) -> Spread {
        Spread(array::from_fn(|axis| {
            let seen: f32 = lamps.iter().map(|lamp| lamp.along(axis).powi(2)).sum();
            (seen / (lamps.len() - 1) as f32 + (MIN_SPREAD_SHARE * Spread::usual(gloss).0[axis]).powi(2)).sqrt()
        }))
    }

    fn misfit(&self, lamp: &Lamp) -> f32 {
        (0..PARTS).map(|axis| (lamp.along(axis) / self.0[axis]).powi(2)).sum()
    }

    pub fn cost(&self, lamp: &Lamp) -> f32 {
        (LAMP_FREEDOM + PARTS as f32) / 2.0 * (self.misfit(lamp) / LAMP_FREEDOM).ln_1p()
    }

    /// Pulls the lamp whose steps begin at unknown `first` towards plain light, as its cost does.
    pub fn add_prior<const N: usize>(&self, problem: &mut LeastSquares<N>, first: usize, lamp: &Lamp) {
        let weight = (LAMP_FREEDOM + PARTS as f32) / (LAMP_FREEDOM + self.misfit(lamp));
        for (axis, spread) in self.0.into_iter().enumerate() {
            let terms: [_; PARTS] = array::from_fn(|part| (first + part, AXES[axis][part] / spread));
            problem.observe(&terms, -lamp.along(axis) / spread, weight);
        }
    }
}
