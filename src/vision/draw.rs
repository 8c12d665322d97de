//! One picture of a whole scan: the six frames laid out as a net, each with its grid and with what
//! every sticker was read as.

use image::{Rgb as Pixel, RgbImage};

use super::grid::{Grid, Point, cell, distance};
use super::{Picture, Reading, Refusal, Rgb, Sighting};
use crate::cube::{Face, Stickers};

/// The side of one face's tile, in pixels.
const TILE: u32 = 300;
/// How many cells a tile spans: the face, and enough around it to show a grid that is off.
const CELLS_SHOWN: f32 = 4.2;
/// Each face's column and row in the net.
const PLACES: [[u32; 2]; 6] = [[1, 0], [2, 1], [1, 1], [1, 2], [0, 1], [3, 1]];

const BACKGROUND: Rgb = [32, 32, 36];
const BLACK: Rgb = [0; 3];
const WHITE: Rgb = [255; 3];
const GRID: Rgb = [0, 255, 255];
/// No cube has this colour.
const DOUBT: Rgb = [255, 0, 255];

/// The letters U, R, F, D, L and B: seven rows of five dots.
const LETTERS: [[u8; 7]; 6] = [
    [17, 17, 17, 17, 17, 17, 14],
    [30, 17, 17, 30, 20, 18, 17],
    [31, 16, 16, 30, 16, 16, 16],
    [30, 17, 17, 17, 17, 17, 30],
    [16, 16, 16, 16, 16, 16, 31],
    [30, 17, 17, 30, 17, 17, 30],
];

/// Draws each face upright with its grid. A picture with no face is shown whole, in a magenta frame,
/// and doubtful stickers get one too.
pub(crate) fn draw(
    faces: &[Option<(&Picture, Option<&Sighting>)>; 6],
    outcome: Option<Result<&Reading, &Refusal>>,
) -> RgbImage {
    let read: Option<(Stickers, [Rgb; 6], &[usize])> = outcome.map(|outcome| match outcome {
        Ok(reading) => (reading.cube.stickers(), reading.colours(), &[][..]),
        Err(refusal) => (refusal.best_guess(), refusal.colours(), refusal.doubtful()),
    });
    let mut net = RgbImage::from_pixel(4 * TILE, 3 * TILE, Pixel(BACKGROUND));
    for (side, view) in Face::ALL.into_iter().zip(faces) {
        let mut tile = Tile(RgbImage::from_pixel(TILE, TILE, Pixel(BLACK)));
        match view {
            Some((picture, Some(sighting))) => {
                tile.show_face(picture, sighting);
                for (at, sampled) in sighting.colours().into_iter().enumerate() {
                    let sticker = 9 * side.index() + at;
                    let middle = cell(at).map(in_tile);
                    match &read {
                        Some((stickers, colours, doubtful)) => {
                            let colour = stickers.0[sticker];
                            tile.badge(middle, colours[colour.index()], Some(colour));
                            if doubtful.contains(&sticker) {
                                tile.frame(middle, 0.42 * TILE as f32 / CELLS_SHOWN, 4.0, DOUBT);
                            }
                        }
                        None => tile.badge(middle, sampled, None),
                    }
                }
            }
            Some((picture, None)) => tile.show_whole(picture),
            None => {}
        }
        tile.badge([17.0, 17.0], WHITE, Some(side));
        let [column, row] = PLACES[side.index()];
        image::imageops::replace(&mut net, &tile.0, (column * TILE).into(), (row * TILE).into());
    }
    net
}

/// The pixel of a tile that lies `cells` from the face's middle.
fn in_tile(cells: f32) -> f32 {
    (cells / CELLS_SHOWN + 0.5) * TILE as f32
}

struct Tile(RgbImage);

impl Tile {
    /// Fills the tile from `picture`; `source` takes a place from -0.5 to 0.5 to the picture's pixel.
    fn paint(&mut self, picture: &Picture, source: impl Fn(Point) -> Point) {
        for (x, y, pixel) in self.0.enumerate_pixels_mut() {
            *pixel = Pixel(picture.at(source([x, y].map(|at| (at as f32 + 0.5) / TILE as f32 - 0.5))).unwrap_or(BLACK));
        }
    }

    fn show_face(&mut self, picture: &Picture, sighting: &Sighting) {
        let corners = sighting.corners();
        if let Some(grid) = Grid::through(corners).filter(|_| distance(corners[0], corners[2]) > 0.0) {
            self.paint(picture, |place| grid.at(place.map(|share| share * CELLS_SHOWN)));
        }
        (0..9).for_each(|at| self.frame(cell(at).map(in_tile), 0.5 * TILE as f32 / CELLS_SHOWN, 1.0, GRID));
    }

    fn show_whole(&mut self, picture: &Picture) {
        let [width, height] = picture.size().map(|pixels| pixels as f32);
        self.paint(picture, |[x, y]| [width / 2.0 + x * width.max(height), height / 2.0 + y * width.max(height)]);
        self.frame([in_tile(0.0); 2], in_tile(0.0), 4.0, DOUBT);
    }

    fn fill(&mut self, from: Point, to: Point, colour: Rgb) {
        let span = |axis: usize| from[axis].round() as u32..(to[axis].round() as u32).min(TILE);
        span(1).for_each(|y| span(0).for_each(|x| self.0.put_pixel(x, y, Pixel(colour))));
    }

    /// A square outline that reaches `reach` pixels from `middle`.
    fn frame(&mut self, middle: Point, reach: f32, width: f32, colour: Rgb) {
        let ([left, top], [right, bottom]) = (middle.map(|at| at - reach), middle.map(|at| at + reach));
        self.fill([left, top], [right, top + width], colour);
        self.fill([left, bottom - width], [right, bottom], colour);
        self.fill([left, top], [left + width, bottom], colour);
        self.fill([right - width, top], [right, bottom], colour);
    }

    /// A square of colour with a letter on it.
    fn badge(&mut self, middle: Point, colour: Rgb, letter: Option<Face>) {
        const REACH: f32 = 14.0;
        const DOT: f32 = 3.0;
        let [red, green, blue] = colour.map(u32::from);
        let ink = if 3 * red + 6 * green + blue > 1150 { BLACK } else { WHITE };
        self.fill(middle.map(|at| at - REACH), middle.map(|at| at + REACH), colour);
        self.frame(middle, REACH + 1.0, 1.0, ink);
        for (row, dots) in letter.iter().flat_map(|letter| LETTERS[letter.index()].iter().enumerate()) {
            for column in (0..5).filter(|column| dots >> (4 - column) & 1 == 1) {
                let corner = [middle[0] + (column as f32 - 2.5) * DOT, middle[1] + (row as f32 - 3.5) * DOT];
                self.fill(corner, corner.map(|at| at + DOT), ink);
            }
        }
    }
}
