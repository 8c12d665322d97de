//! One look at one face: where it lies in the picture, and its nine colours.

use std::array;

use serde::Serialize;

use super::grid::{Grid, Point, cell, distance};
use super::linear::quantile;
use super::locate::locate;
use super::{Calibration, Picture, Rgb};
use crate::cube::turn_face;

/// Samples along each side of a sticker.
const SAMPLES: usize = 12;
/// The share of a cell's width that is sampled; wider takes in the gaps of a tilted cube.
const SAMPLED_WIDTH: f32 = 0.54;
/// Logos sit in the middle of a centre, so more of its rim is wanted.
const SAMPLED_CENTRE_WIDTH: f32 = 0.64;

/// A face as it was seen.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Sighting {
    /// Where the face's top left, top right, bottom right and bottom left corners are in the picture.
    corners: [Point; 4],
    /// The picture's width and height; zero for colours that came without one.
    size: [u32; 2],
    /// Row by row.
    colours: [Rgb; 9],
}

/// Why no face was found in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum NoFace {
    #[error("no cube is in view; check that one face is whole in the picture, in focus and facing the camera")]
    NoCube,
    #[error("the picture is too dark to show a cube; add light or lengthen the exposure")]
    TooDark,
    #[error("the picture is too bright to show a cube; dim the light or shorten the exposure")]
    TooBright,
}

/// Finds and samples the face in a picture, and sets it upright as the calibration says.
pub(crate) fn see(picture: &Picture, calibration: &Calibration) -> Result<Sighting, NoFace> {
    let found = locate(picture, calibration.grid(picture.size())).and_then(|grid| {
        let colours: Vec<Rgb> = (0..9).map(|sticker| sample(picture, &grid, sticker)).collect::<Option<_>>()?;
        Some(Sighting { corners: grid.corners(), size: picture.size(), colours: colours.try_into().ok()? })
    });
    let seen = found.ok_or_else(|| why_not(picture))?;
    Ok(if calibration.is_mirrored() { seen.mirrored() } else { seen }.turned(calibration.quarters()))
}

/// A sticker's colour; `None` if it lies outside the picture.
fn sample(picture: &Picture, grid: &Grid, sticker: usize) -> Option<Rgb> {
    let [u, v] = cell(sticker);
    let width = if sticker == 4 { SAMPLED_CENTRE_WIDTH } else { SAMPLED_WIDTH };
    let offset = |step: usize| width * (step as f32 / (SAMPLES - 1) as f32 - 0.5);
    let points = (0..SAMPLES * SAMPLES).map(|at| grid.at([u + offset(at % SAMPLES), v + offset(at / SAMPLES)]));
    let mut pixels: Vec<Rgb> = points.filter_map(|point| picture.at(point)).collect();
    if pixels.len() < SAMPLES {
        return None;
    }
    // Glare raises the weakest channel, while gaps and a logo's ink lower it.
    pixels.sort_by_key(|pixel| pixel.iter().min().copied());
    let whiteness = |tenths: usize| pixels[pixels.len() * tenths / 10].into_iter().min().map_or(0, u32::from);
    let has_logo = sticker == 4 && whiteness(7) > 60 && 3 * whiteness(1) < 2 * whiteness(7);
    let (from, to) = if has_logo { (6, 9) } else { (2, 7) };
    let kept = &pixels[pixels.len() * from / 10..pixels.len() * to / 10];
    Some(array::from_fn(|channel| {
        quantile(&mut kept.iter().map(|pixel| f32::from(pixel[channel])).collect::<Vec<_>>(), 0.5) as u8
    }))
}

fn why_not(picture: &Picture) -> NoFace {
    let sparse = picture.kept().0.pixels().step_by(7);
    let mut brightness: Vec<f32> = sparse.map(|pixel| pixel.0.into_iter().max().map_or(0.0, f32::from)).collect();
    if brightness.is_empty() || quantile(&mut brightness, 0.98) < 40.0 {
        NoFace::TooDark
    } else if quantile(&mut brightness, 0.5) > 248.0 {
        NoFace::TooBright
    } else {
        NoFace::NoCube
    }
}

impl Sighting {
    /// Nine colours that were measured elsewhere, row by row.
    pub fn of_colours(colours: [Rgb; 9]) -> Sighting {
        Sighting { corners: [[0.0; 2]; 4], size: [0; 2], colours }
    }

    /// The nine colours, row by row.
    pub fn colours(&self) -> [Rgb; 9] {
        self.colours
    }

    /// Where the face's top left, top right, bottom right and bottom left corners are in the picture.
    pub fn corners(&self) -> [Point; 4] {
        self.corners
    }

    pub(super) fn picture_size(&self) -> [u32; 2] {
        self.size
    }

    pub fn turned(&self, clockwise_quarters: u8) -> Sighting {
        let mut corners = self.corners;
        corners.rotate_right(usize::from(clockwise_quarters % 4));
        Sighting { corners, size: self.size, colours: turn_face(self.colours, clockwise_quarters) }
    }

    fn mirrored(&self) -> Sighting {
        let corners = [1, 0, 3, 2].map(|at| self.corners[at]);
        Sighting { corners, size: self.size, colours: mirror_face(self.colours) }
    }

    /// Whether both show the same face in the same place, allowing for a camera's noise and a small
    /// drift of its exposure.
    pub fn resembles(&self, other: &Sighting) -> bool {
        let pitch = distance(self.corners[0], self.corners[1]) / 3.0;
        let unmoved = self.corners.iter().zip(other.corners).all(|(&a, b)| distance(a, b) <= 0.25 * pitch);
        unmoved && difference(&self.colours, &other.colours) < 0.16
    }
}

/// A face's nine cells with left and right exchanged.
pub(super) fn mirror_face<T: Copy>(cells: [T; 9]) -> [T; 9] {
    array::from_fn(|at| cells[at / 3 * 3 + 2 - at % 3])
}

/// The largest relative difference in any channel of any sticker.
pub(super) fn difference(a: &[Rgb; 9], b: &[Rgb; 9]) -> f32 {
    let pairs = a.as_flattened().iter().zip(b.as_flattened());
    pairs.map(|(&a, &b)| f32::from(a.abs_diff(b)) / (f32::from(a.max(b)) + 40.0)).fold(0.0, f32::max)
}
