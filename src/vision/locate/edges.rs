//! A small copy of a picture, and how fast its colour changes at each pixel. Changes are relative,
//! so that a dark picture has the same edges as a bright one.

use image::RgbImage;

use crate::vision::Rgb;
use crate::vision::grid::Point;
use crate::vision::linear::quantile;
use crate::vision::patch::level;

/// A face needs about five pixels a sticker.
const MIN_SIDE: usize = 16;

/// One pixel in this many is used to measure the picture's brightness.
const BRIGHTNESS_STRIDE: usize = 11;
/// The quantile of those pixels that stands for the bright parts.
const BRIGHT_QUANTILE: f32 = 0.9;
/// What is added to every value before its logarithm is taken, even in a black picture.
const MIN_PEDESTAL: f32 = 8.0;
/// The share of the bright parts' level that is added on top.
const PEDESTAL_SHARE: f32 = 0.25;

pub(super) struct Edges {
    pub width: usize,
    pub height: usize,
    /// The change in log colour across two pixels, row by row.
    pub strengths: Vec<f32>,
    colours: Vec<Rgb>,
}

impl Edges {
    /// Of `pixels` shrunk by `factor`; `None` if that is too small to hold a face.
    pub fn of(pixels: &RgbImage, factor: usize) -> Option<Edges> {
        let width = pixels.width() as usize / factor;
        let height = pixels.height() as usize / factor;
        if width.min(height) < MIN_SIDE {
            return None;
        }
        let colours = shrink(pixels, factor, width, height);
        let brightest = |colour: &Rgb| f32::from(level(*colour));
        let bright = quantile(
            &mut colours.iter().step_by(BRIGHTNESS_STRIDE).map(brightest).collect::<Vec<_>>(),
            BRIGHT_QUANTILE,
        );
        // Without a pedestal, noise in the blacks would be the strongest edge of all.
        let pedestal = MIN_PEDESTAL + PEDESTAL_SHARE * bright;
        let logarithm: [f32; 256] = std::array::from_fn(|value| (value as f32 + pedestal).ln());
        let logs: Vec<Rgb32> = colours.iter().map(|colour| colour.map(|value| logarithm[usize::from(value)])).collect();
        let mut strengths = Vec::with_capacity(logs.len());
        for y in 0..height {
            let [above, row, below] =
                [y.saturating_sub(1), y, (y + 1).min(height - 1)].map(|y| &logs[y * width..][..width]);
            strengths.extend((0..width).map(|x| {
                (change(row[x.saturating_sub(1)], row[(x + 1).min(width - 1)]) + change(above[x], below[x])).sqrt()
            }));
        }
        Some(Edges { width, height, strengths, colours })
    }

    pub fn strength_at(&self, point: Point) -> Option<f32> {
        self.index(point).map(|at| self.strengths[at])
    }

    pub fn colour_at(&self, point: Point) -> Option<Rgb> {
        self.index(point).map(|at| self.colours[at])
    }

    fn index(&self, [x, y]: Point) -> Option<usize> {
        let inside = x >= 0.0 && y >= 0.0 && x < self.width as f32 && y < self.height as f32;
        inside.then(|| y as usize * self.width + x as usize)
    }
}

type Rgb32 = [f32; 3];

/// The mean squared difference of the channels.
fn change(a: Rgb32, b: Rgb32) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)) / 3.0
}

/// Averages blocks of `factor` × `factor` pixels.
fn shrink(pixels: &RgbImage, factor: usize, width: usize, height: usize) -> Vec<Rgb> {
    let stride = 3 * pixels.width() as usize;
    let share = 1.0 / (factor * factor) as f32;
    let mut colours = Vec::with_capacity(width * height);
    let mut columns = vec![0u32; stride];
    for band in pixels.chunks_exact(stride * factor) {
        columns.fill(0);
        for row in band.chunks_exact(stride) {
            columns.iter_mut().zip(row).for_each(|(sum, &value)| *sum += u32::from(value));
        }
        colours.extend(columns.as_chunks::<3>().0.chunks_exact(factor).map(|block| {
            let sums = block.iter().fold([0; 3], |sums, add| [sums[0] + add[0], sums[1] + add[1], sums[2] + add[2]]);
            sums.map(|sum| (sum as f32 * share + 0.5) as u8)
        }));
    }
    colours
}
