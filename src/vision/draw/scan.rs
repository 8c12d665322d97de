//! One picture of a whole scan: the six frames laid out as a net, each with its grid and with what
//! every sticker was read as.

use image::{Rgb as Pixel, RgbImage};

use super::canvas::{BACKGROUND, BLACK, Canvas, DOUBT, WHITE, as_read};
use crate::cube::Face;
use crate::vision::grid::{Grid, Point, cell, distance};
use crate::vision::{Picture, Reading, Refusal, Rgb, Sighting};

/// The side of one face's tile, in pixels.
const TILE: u32 = 300;
/// How many cells a tile spans: the face, and enough around it to show a grid that is off.
const CELLS_SHOWN: f32 = 4.2;
/// Each face's column and row in the net.
const PLACES: [[u32; 2]; 6] = [[1, 0], [2, 1], [1, 1], [1, 2], [0, 1], [3, 1]];

const GRID: Rgb = [0, 255, 255];
/// The width of a letter's dots, in pixels.
const DOT: f32 = 3.0;

/// Draws each face upright with its grid. A picture with no face is shown whole, in a magenta frame,
/// and doubtful stickers get one too.
pub(crate) fn draw(
    faces: &[Option<(&Picture, Option<&Sighting>)>; 6],
    outcome: Option<Result<&Reading, &Refusal>>,
) -> RgbImage {
    let read = outcome.map(as_read);
    let mut net = RgbImage::from_pixel(4 * TILE, 3 * TILE, Pixel(BACKGROUND));
    for (side, view) in Face::ALL.into_iter().zip(faces) {
        let mut tile = Canvas(RgbImage::from_pixel(TILE, TILE, Pixel(BLACK)));
        match view {
            Some((picture, Some(sighting))) => {
                tile.show_face(picture, sighting);
                for (at, sampled) in sighting.colours().into_iter().enumerate() {
                    let sticker = 9 * side.index() + at;
                    let middle = cell(at).map(in_tile);
                    match &read {
                        Some((stickers, colours, doubtful)) => {
                            let colour = stickers.0[sticker];
                            tile.badge(middle, DOT, colours[colour.index()], Some(colour));
                            if doubtful.contains(&sticker) {
                                tile.frame(middle, 0.42 * TILE as f32 / CELLS_SHOWN, 4.0, DOUBT);
                            }
                        }
                        None => tile.badge(middle, DOT, sampled, None),
                    }
                }
            }
            Some((picture, None)) => tile.show_whole(picture),
            None => {}
        }
        tile.badge([17.0, 17.0], DOT, WHITE, Some(side));
        let [column, row] = PLACES[side.index()];
        image::imageops::replace(&mut net, &tile.0, (column * TILE).into(), (row * TILE).into());
    }
    net
}

/// The pixel of a tile that lies `cells` from the face's middle.
fn in_tile(cells: f32) -> f32 {
    (cells / CELLS_SHOWN + 0.5) * TILE as f32
}

impl Canvas {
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
}
