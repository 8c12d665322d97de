//! The colours of one scan: a sticker looks like its colour's mean plus its face's gain, which
//! stands for the exposure and white balance of that picture.

use std::array;

use super::palette::{Order, best_order};
use super::sample::{Expected, Log, Sample, Space, dot, minus, plus};
use super::{Costs, Labels, centre, likeliest};
use crate::vision::Rgb;
use crate::vision::linear::{LeastSquares, quantile};

/// The calibration's colours act as stickers on a seventh face, with a gain of their own.
const CALIBRATED: usize = 6;
/// Six means and seven gains, of three channels each.
const UNKNOWNS: usize = 3 * 13;

/// How far exposure usually strays between faces, in log units: about 0.9 of a stop.
const EXPOSURE: f32 = 0.25;
/// How far white balance usually strays between faces.
const BALANCE: f32 = 0.08;
/// No scan is trusted to be less noisy than this, since 54 stickers can fit well by chance.
const MIN_SCALE: f32 = 0.7;
/// The most that a centre pays for being any colour, since it may carry a logo.
const LOGO: f32 = 9.0;

/// Brightness and two directions of tint, each with its share of a shift.
const GAIN_AXES: [Log; 3] = [[0.333, 0.333, 0.333], [0.707, 0.0, -0.707], [-0.408, 0.816, -0.408]];

/// What was seen: up to 54 stickers, and the calibration's colours.
#[derive(Clone, Debug)]
pub(in crate::vision) struct Scan {
    pub(super) samples: [Option<Sample>; 54],
    pub(super) calibrated: [Option<Sample>; 6],
    pub(super) space: Space,
}

impl Scan {
    pub fn new(faces: [Option<[Rgb; 9]>; 6], calibrated: [Option<Rgb>; 6]) -> Scan {
        let brightest = |rgb: &Rgb| f32::from(rgb[0].max(rgb[1]).max(rgb[2]));
        let mut levels: Vec<f32> = faces.iter().flatten().flatten().map(brightest).chain([128.0]).collect();
        let space = Space::around(quantile(&mut levels, 0.5));
        Scan {
            samples: array::from_fn(|at| faces[at / 9].map(|face| Sample::new(face[at % 9], space))),
            calibrated: calibrated.map(|rgb| rgb.map(|rgb| Sample::new(rgb, space))),
            space,
        }
    }

    pub(super) fn seen(&self) -> impl Iterator<Item = (usize, &Sample)> {
        self.samples.iter().enumerate().filter_map(|(at, sample)| Some((at, sample.as_ref()?)))
    }
}

#[derive(Clone, Debug)]
pub(in crate::vision) struct Model {
    means: [Log; 6],
    gains: [Log; 7],
    /// The scatter of this scan's stickers, relative to a usual scan's.
    scale: f32,
    space: Space,
}

impl Model {
    /// A first guess, which leaves much room for error.
    pub(super) fn starting_from(means: [Log; 6], space: Space) -> Model {
        Model { means, gains: [[0.0; 3]; 7], scale: 2.5, space }
    }

    /// The same model with its colours renumbered: colour `n` is what `order[n]` was.
    pub(super) fn reordered(&self, order: &Order) -> Model {
        Model { means: order.map(|colour| self.means[colour]), ..self.clone() }
    }

    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Each colour in the scan's average light.
    pub fn colours(&self) -> [Rgb; 6] {
        self.means.map(|mean| self.space.values(mean).map(|value| value.round() as u8))
    }

    fn under(&self, gain: Log) -> [Expected; 6] {
        self.means.map(|mean| Expected::new(plus(mean, gain), self.scale, self.space))
    }

    fn expectations(&self) -> [[Expected; 6]; 7] {
        self.gains.map(|gain| self.under(gain))
    }

    /// An unseen sticker costs nothing as any colour.
    pub fn costs(&self, scan: &Scan) -> Costs {
        let expected = self.expectations();
        array::from_fn(|at| scan.samples[at].map_or([0.0; 6], |sample| price(&expected[at / 9], &sample, at % 9)))
    }

    /// The stickers that are best explained as their colour under glare.
    pub fn glared(&self, scan: &Scan, labels: &Labels) -> Vec<usize> {
        let expected = self.expectations();
        scan.seen()
            .filter(|&(at, sample)| expected[at / 9][labels[at]].compare(sample).glared)
            .map(|(at, _)| at)
            .collect()
    }

    /// The two colours that are hardest to tell apart, and their distance in units of scatter.
    pub fn closest_colours(&self) -> ([usize; 2], f32) {
        let expected = self.under([0.0; 3]);
        let pairs = (0..6).flat_map(|a| (0..a).map(move |b| [b, a]));
        let apart = pairs
            .map(|[a, b]| ([a, b], expected[a].misfit(self.means[b]).max(expected[b].misfit(self.means[a])).sqrt()));
        apart.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
    }

    /// Which of this model's colours each calibrated one is, and what that costs.
    fn calibration_match(&self, scan: &Scan) -> (Order, f32) {
        if scan.calibrated.iter().all(Option::is_none) {
            return (array::from_fn(|colour| colour), 0.0);
        }
        let expected = self.under(self.gains[CALIBRATED]);
        best_order(&scan.calibrated.map(|sample| sample.map_or([0.0; 6], |sample| price(&expected, &sample, 0))))
    }

    /// The cost of all that was seen, if the stickers have these colours.
    pub fn total(&self, scan: &Scan, costs: &Costs, labels: &Labels) -> f32 {
        let stickers: f32 = costs.iter().zip(labels).map(|(costs, &colour)| costs[colour]).sum();
        let gains: f32 = self.gains.iter().map(|&gain| gain_cost(gain, usual_spread())).sum();
        stickers + gains + self.calibration_match(scan).1
    }

    /// Moves the means, gains and scale towards what these colours imply: one step of iteratively
    /// reweighted least squares.
    pub fn refit(&mut self, scan: &Scan, labels: &Labels) {
        let expected = self.expectations();
        let (names, _) = self.calibration_match(scan);
        let stickers = scan.seen().map(|(at, sample)| (at / 9, labels[at], sample));
        let calibrated = scan
            .calibrated
            .iter()
            .zip(names)
            .filter_map(|(sample, colour)| Some((CALIBRATED, colour, sample.as_ref()?)));
        let mut problem = LeastSquares::<UNKNOWNS>::new();
        for (face, colour, sample) in stickers.chain(calibrated) {
            let found = expected[face][colour].compare(sample);
            for row in expected[face][colour].whitening {
                let terms: [_; 6] = array::from_fn(|at| ([3 * colour, 18 + 3 * face][at / 3] + at % 3, row[at % 3]));
                problem.observe(&terms, dot(row, found.unclipped), found.weight());
            }
        }
        for (face, &gain) in self.gains.iter().enumerate() {
            hold_gain(&mut problem, 18 + 3 * face, gain, usual_spread());
        }
        // A colour that no sticker has stays where it is.
        for (unknown, &mean) in self.means.as_flattened().iter().enumerate() {
            problem.observe(&[(unknown, 1.0)], mean, 0.1);
        }
        let Some(unknowns) = problem.solve() else { return };
        let (means, gains) = unknowns.as_chunks::<3>().0.split_at(6);
        self.means.copy_from_slice(means);
        self.gains.copy_from_slice(gains);

        let expected = self.expectations();
        let mut misfits: Vec<f32> =
            scan.seen().map(|(at, sample)| expected[at / 9][labels[at]].compare(sample).misfit).collect();
        if !misfits.is_empty() {
            // The median misfit of a Student's t sample is 2.8; fitting hides about a fifth of it.
            self.scale = (self.scale * (quantile(&mut misfits, 0.5) / 2.2).sqrt()).clamp(MIN_SCALE, 6.0);
        }
    }

    /// The cost of a later view of one face if it has these colours, in whatever light suits them.
    pub fn view_cost(&self, view: &[Rgb; 9], colours: &[usize; 9]) -> View {
        let samples = view.map(|rgb| Sample::new(rgb, self.space));
        let spread = self.gain_spread();
        let shifts = samples.iter().zip(colours).map(|(sample, &colour)| minus(sample.log, self.means[colour]));
        let mut gain: Log = array::from_fn(|channel| {
            quantile(&mut shifts.clone().map(|shift| shift[channel]).collect::<Vec<_>>(), 0.5)
        });
        for _ in 0..4 {
            let expected = self.under(gain);
            let mut problem = LeastSquares::<3>::new();
            for (sample, &colour) in samples.iter().zip(colours) {
                let found = expected[colour].compare(sample);
                for row in expected[colour].whitening {
                    let shift = minus(found.unclipped, self.means[colour]);
                    problem.observe(&[(0, row[0]), (1, row[1]), (2, row[2])], dot(row, shift), found.weight());
                }
            }
            hold_gain(&mut problem, 0, gain, spread);
            gain = problem.solve().unwrap_or(gain);
        }
        let expected = self.under(gain);
        let costs: [[f32; 6]; 9] = array::from_fn(|at| price(&expected, &samples[at], at));
        let mut misfits: [f32; 9] = array::from_fn(|at| expected[colours[at]].compare(&samples[at]).misfit);
        View {
            cost: (0..9).map(|at| costs[at][colours[at]]).sum::<f32>() + gain_cost(gain, spread),
            likeliest: costs.each_ref().map(likeliest),
            distance: quantile(&mut misfits, 0.5).sqrt(),
        }
    }

    /// The colours that a view seems to have, if its light is such that sticker `at` has `colour`.
    pub fn view_if(&self, view: &[Rgb; 9], at: usize, colour: usize) -> [usize; 9] {
        let expected = self.under(minus(self.space.log(view[at]), self.means[colour]));
        view.map(|rgb| likeliest(&price(&expected, &Sample::new(rgb, self.space), 0)))
    }

    /// How far this camera's gain strays along each axis, going by the scan.
    fn gain_spread(&self) -> [f32; 3] {
        array::from_fn(|axis| {
            let seen: f32 = self.gains[..6].iter().map(|&gain| dot(gain, GAIN_AXES[axis]).powi(2)).sum();
            (seen / 5.0 + (0.6 * usual_spread()[axis]).powi(2)).sqrt()
        })
    }
}

/// One explanation of a later view.
pub(in crate::vision) struct View {
    pub cost: f32,
    /// What each sticker looks most like in this explanation's light.
    pub likeliest: [usize; 9],
    /// How far the typical sticker is from its colour, in units of scatter.
    pub distance: f32,
}

/// The cost of the sticker at `place` on its face as each colour.
fn price(expected: &[Expected; 6], sample: &Sample, place: usize) -> [f32; 6] {
    let costs = expected.each_ref().map(|expected| expected.compare(sample).cost);
    let most = if place == centre(0) { costs[likeliest(&costs)] + LOGO } else { f32::INFINITY };
    costs.map(|cost| cost.min(most))
}

fn usual_spread() -> [f32; 3] {
    [EXPOSURE, BALANCE, BALANCE]
}

fn gain_misfit(gain: Log, spread: [f32; 3]) -> f32 {
    GAIN_AXES.iter().zip(spread).map(|(&axis, spread)| (dot(gain, axis) / spread).powi(2)).sum()
}

/// Student's t with 8 degrees of freedom: automatic white balance swings far on a face of one colour.
fn gain_cost(gain: Log, spread: [f32; 3]) -> f32 {
    5.5 * (gain_misfit(gain, spread) / 8.0).ln_1p()
}

/// Pulls the gain whose channels begin at unknown `first` towards none, as [`gain_cost`] does.
fn hold_gain<const N: usize>(problem: &mut LeastSquares<N>, first: usize, gain: Log, spread: [f32; 3]) {
    let weight = 11.0 / (8.0 + gain_misfit(gain, spread));
    for (axis, spread) in GAIN_AXES.iter().zip(spread) {
        problem.observe(&[0, 1, 2].map(|channel| (first + channel, axis[channel] / spread)), 0.0, weight);
    }
}
