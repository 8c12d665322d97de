//! How far a sampled colour may stray from the expected one, and what each distance costs.
//!
//! Colours are compared as log(value + pedestal), where exposure and white balance are shifts. The
//! figures were tuned on the scans and photographs described in `docs/vision.md`.

use std::array;

use crate::vision::Rgb;

/// The scatter of a sticker's brightness, from uneven light.
const SHADE: f32 = 0.09;
/// The scatter of each channel on its own.
const TINT: f32 = 0.025;
/// The scatter of the white light that a sticker reflects, as a share of its brightest channel.
const VEIL: f32 = 0.05;
/// A camera's noise, in levels.
const GRAIN: f32 = 2.0;
/// The degrees of freedom of Student's t distribution; fewer make its tails heavier.
const FREEDOM: f32 = 4.0;
/// The cost of glare on a sticker.
const GLARE: f32 = 7.0;
/// The scatter of a glared sticker, in levels.
const GLARE_LEVELS: f32 = 9.0;
/// The pedestal, as a share of a typical sticker's brightest channel.
const PEDESTAL: f32 = 0.14;

/// A colour in the space of comparison, or a shift in it.
pub(super) type Log = [f32; 3];

/// Values from here up may have been cut off by the sensor.
const CLIPPED: u8 = 250;

/// The map between a picture's values and logarithms.
#[derive(Clone, Copy, Debug)]
pub(super) struct Space {
    pedestal: f32,
}

impl Space {
    /// For stickers whose brightest channel is typically `level`.
    pub fn around(level: f32) -> Space {
        Space { pedestal: 4.0 + PEDESTAL * level }
    }

    pub fn log(&self, rgb: Rgb) -> Log {
        rgb.map(|value| (f32::from(value) + self.pedestal).ln())
    }

    pub fn values(&self, log: Log) -> [f32; 3] {
        log.map(|log| (log.exp() - self.pedestal).clamp(0.0, 255.0))
    }
}

/// One sticker as the camera saw it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sample {
    pub rgb: Rgb,
    pub log: Log,
}

impl Sample {
    pub fn new(rgb: Rgb, space: Space) -> Sample {
        Sample { rgb, log: space.log(rgb) }
    }
}

/// A colour as it should look on one face, and how its stickers scatter.
#[derive(Clone, Copy, Debug)]
pub(super) struct Expected {
    log: Log,
    values: [f32; 3],
    /// Rows that turn a difference into three independent errors of unit size.
    pub whitening: [[f32; 3]; 3],
    /// The logarithm of the scatter's volume, relative to that of a white sticker.
    volume: f32,
}

/// How a sample compares with an expected colour.
pub(super) struct Match {
    pub cost: f32,
    /// The sample, with clipped channels raised to what was expected of them.
    pub unclipped: Log,
    /// The squared distance, in units of scatter.
    pub misfit: f32,
    /// Whether glare explains the sample better than scatter does.
    pub glared: bool,
}

impl Match {
    /// How much the sample should count when colours are fitted.
    pub fn weight(&self) -> f32 {
        let heavy_tailed = (FREEDOM + 3.0) / (FREEDOM + self.misfit);
        if self.glared { 0.02 * heavy_tailed } else { heavy_tailed }
    }
}

impl Expected {
    /// `scale` widens the scatter, for a scan that is noisier than most.
    pub fn new(log: Log, scale: f32, space: Space) -> Expected {
        let values = space.values(log);
        let brightest = values.into_iter().fold(0.0, f32::max) + space.pedestal;
        // Shade moves all channels alike; a sheen of white light moves the weak ones most.
        let veil = values.map(|value| VEIL * (brightest / (value + space.pedestal) - 1.0));
        let own = values.map(|value| TINT.powi(2) + (GRAIN / (value + space.pedestal)).powi(2));
        let covariance = |i: usize, j: usize| {
            scale
                * scale
                * (SHADE.powi(2) + veil[i] * veil[j] + if i == j { own[i] + 0.1 * veil[i] * veil[i] } else { 0.0 })
        };
        // The inverse of the covariance's Cholesky factor [[a, 0, 0], [b, c, 0], [d, e, f]].
        let a = covariance(0, 0).sqrt();
        let (b, d) = (covariance(1, 0) / a, covariance(2, 0) / a);
        let c = (covariance(1, 1) - b * b).sqrt();
        let e = (covariance(2, 1) - d * b) / c;
        let f = (covariance(2, 2) - d * d - e * e).sqrt();
        let whitening =
            [[1.0 / a, 0.0, 0.0], [-b / (a * c), 1.0 / c, 0.0], [(b * e - c * d) / (a * c * f), -e / (c * f), 1.0 / f]];
        Expected { log, values, whitening, volume: (a * c * f / (0.1 * 0.04 * 0.04)).ln() }
    }

    /// The squared length of a difference, in units of scatter.
    pub fn misfit(&self, log: Log) -> f32 {
        self.whitening.iter().map(|row| dot(*row, minus(log, self.log)).powi(2)).sum()
    }

    pub fn compare(&self, sample: &Sample) -> Match {
        let unclipped: Log = array::from_fn(|channel| match sample.rgb[channel] >= CLIPPED {
            true => sample.log[channel].max(self.log[channel]),
            false => sample.log[channel],
        });
        let misfit = self.misfit(unclipped);
        // Student's t: one odd sticker must not outvote the rest of the cube.
        let scattered = (FREEDOM + 3.0) / 2.0 * (misfit / FREEDOM).ln_1p() + self.volume;
        let glare = self.glare_cost(sample);
        Match { cost: scattered.min(glare), unclipped, misfit, glared: glare < scattered }
    }

    /// The cost of the sample as this colour, washed part of the way to white.
    fn glare_cost(&self, sample: &Sample) -> f32 {
        let towards_white = minus([255.0; 3], self.values);
        let moved = minus(sample.rgb.map(f32::from), self.values);
        let wash = (dot(moved, towards_white) / (dot(towards_white, towards_white) + 1.0)).clamp(0.3, 1.0);
        let rest = minus(moved, towards_white.map(|value| value * wash));
        GLARE + 3.0 * (1.0 - wash) + dot(rest, rest) / (2.0 * GLARE_LEVELS.powi(2))
    }
}

pub(super) fn dot(a: Log, b: Log) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn plus(a: Log, b: Log) -> Log {
    array::from_fn(|channel| a[channel] + b[channel])
}

pub(super) fn minus(a: Log, b: Log) -> Log {
    array::from_fn(|channel| a[channel] - b[channel])
}
