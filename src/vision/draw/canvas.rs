//! Draws frames and lettered badges on a picture of a scan.

use image::{Rgb as Pixel, RgbImage};

use crate::cube::{Face, Stickers};
use crate::vision::grid::Point;
use crate::vision::{Reading, Refusal, Rgb};

pub(in crate::vision) const BACKGROUND: Rgb = [32, 32, 36];
pub(in crate::vision) const BLACK: Rgb = [0; 3];
pub(super) const WHITE: Rgb = [255; 3];
/// No cube has this colour.
pub(in crate::vision) const DOUBT: Rgb = [255, 0, 255];

/// The letters U, R, F, D, L and B: seven rows of five dots.
const LETTERS: [[u8; 7]; 6] = [
    [17, 17, 17, 17, 17, 17, 14],
    [30, 17, 17, 30, 20, 18, 17],
    [31, 16, 16, 30, 16, 16, 16],
    [30, 17, 17, 17, 17, 17, 30],
    [16, 16, 16, 16, 16, 16, 31],
    [30, 17, 17, 30, 17, 17, 30],
];

/// A badge gets black ink if its luma, from 0 to 2,550, is above this.
const LIGHT_BADGE_LUMA: u32 = 1150;

/// What each sticker was read as, how each face's colour looks, and the stickers in doubt.
pub(in crate::vision) fn as_read<'a>(outcome: Result<&Reading, &'a Refusal>) -> (Stickers, [Rgb; 6], &'a [usize]) {
    match outcome {
        Ok(reading) => (reading.cube.stickers(), reading.colours(), &[]),
        Err(refusal) => (refusal.best_guess(), refusal.colours(), refusal.doubtful()),
    }
}

pub(in crate::vision) struct Canvas(pub RgbImage);

impl Canvas {
    fn fill(&mut self, from: Point, to: Point, colour: Rgb) {
        let size: [u32; 2] = self.0.dimensions().into();
        let span = |axis: usize| from[axis].round() as u32..(to[axis].round() as u32).min(size[axis]);
        span(1).for_each(|y| span(0).for_each(|x| self.0.put_pixel(x, y, Pixel(colour))));
    }

    /// A square outline that reaches `reach` pixels from `middle`.
    pub fn frame(&mut self, middle: Point, reach: f32, width: f32, colour: Rgb) {
        let [left, top] = middle.map(|at| at - reach);
        let [right, bottom] = middle.map(|at| at + reach);
        self.fill([left, top], [right, top + width], colour);
        self.fill([left, bottom - width], [right, bottom], colour);
        self.fill([left, top], [left + width, bottom], colour);
        self.fill([right - width, top], [right, bottom], colour);
    }

    /// A square of colour with a letter on it, whose dots are `dot` pixels wide.
    pub fn badge(&mut self, middle: Point, dot: f32, colour: Rgb, letter: Option<Face>) {
        let reach = 5.0 * dot - 1.0;
        let [red, green, blue] = colour.map(u32::from);
        let ink = if 3 * red + 6 * green + blue > LIGHT_BADGE_LUMA { BLACK } else { WHITE };
        self.fill(middle.map(|at| at - reach), middle.map(|at| at + reach), colour);
        self.frame(middle, reach + 1.0, 1.0, ink);
        for (row, dots) in letter.iter().flat_map(|letter| LETTERS[letter.index()].iter().enumerate()) {
            for column in (0..5).filter(|column| dots >> (4 - column) & 1 == 1) {
                let corner = [middle[0] + (column as f32 - 2.5) * dot, middle[1] + (row as f32 - 3.5) * dot];
                self.fill(corner, corner.map(|at| at + dot), ink);
            }
        }
    }
}
