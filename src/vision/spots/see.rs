//! Samples the colours at the spots of one picture, and checks that the picture shows a sharp cube.

use std::array;

use super::stored::Spot;
use crate::error::{Code, Failure};
use crate::vision::grid::{Point, distance};
use crate::vision::linear::quantile;
use crate::vision::patch::{Patch, median};
use crate::vision::{Calibration, Look, Picture};

/// How far a sample reaches from its spot, as a share of the way to the nearest other. It is short,
/// since a shaft may leave only a sliver of a sticker.
const REACH: f32 = 0.1;
/// That way, in pixels, for a spot that is alone in its picture.
const LONE_SPOT: f32 = 20.0;
/// Samples along each side of that square.
const SAMPLES: usize = 7;
/// To how many of its nearest neighbours the way from each spot is searched for an edge.
const NEIGHBOURS: usize = 3;
/// So is the way to a spot on another face, up to this many times as far as the nearest.
const ACROSS: f32 = 2.0;
/// The steps in which such a way is walked.
const STEPS: usize = 20;
/// An edge is sharp if most of the way's contrast lies within this many steps.
const EDGE_STEPS: usize = 4;
/// That share. An even ramp has 0.2.
const MIN_SHARPNESS: f32 = 0.6;
/// Less contrast than this, in levels, may be noise.
const MIN_CONTRAST: f32 = 10.0;

/// The look that picture `number` gives at the calibration's spots.
pub(crate) fn see_spots(picture: &Picture, number: usize, calibration: &Calibration) -> Result<Look, Failure> {
    let fits = calibration.check_picture(number, picture.size());
    fits.map_err(|invalid| Failure::new(Code::Config, format!("in the calibration file, {invalid}")))?;
    Ok(look_at(picture, number, &calibration.spots()))
}

/// Spots of other pictures are left out.
pub(in crate::vision) fn look_at(picture: &Picture, number: usize, spots: &[Spot]) -> Look {
    let spots: Vec<&Spot> = spots.iter().filter(|spot| spot.picture == number).collect();
    let mut look = Look { sizes: [(number, picture.size())].into(), ..Look::EMPTY };
    let mut edges = Vec::new();
    for spot in &spots {
        let away = |other: &Spot| distance(other.at, spot.at);
        let mut others: Vec<&Spot> = spots.iter().copied().filter(|other| other.at != spot.at).collect();
        others.sort_by(|a, b| away(a).total_cmp(&away(b)));
        let nearest = others.first().map_or(LONE_SPOT, |other| away(other));
        look.patches[spot.place] = sample(picture, spot.at, REACH * nearest);
        // On a solved stickerless cube, the only edges are between faces.
        let across = others.iter().find(|other| other.place / 9 != spot.place / 9 && away(other) < ACROSS * nearest);
        edges.extend(others.iter().take(NEIGHBOURS).chain(across).map(|other| edge(picture, spot.at, other.at)));
    }
    if !edges.is_empty() && !is_sharp(edges) {
        look.blurred = look.places();
    }
    look
}

fn sample(picture: &Picture, [x, y]: Point, reach: f32) -> Option<Patch> {
    let offset = |step: usize| reach * (2.0 * step as f32 / (SAMPLES - 1) as f32 - 1.0);
    let points = (0..SAMPLES * SAMPLES).map(|at| [x + offset(at % SAMPLES), y + offset(at / SAMPLES)]);
    let pixels: Vec<_> = points.filter_map(|point| picture.at(point)).collect();
    (!pixels.is_empty()).then(|| Patch::plain(median(&pixels)))
}

/// The largest difference between any two colours on the way, and between two that are close.
fn edge(picture: &Picture, from: Point, to: Point) -> [f32; 2] {
    let colours: [_; STEPS + 1] = array::from_fn(|step| {
        let point = array::from_fn(|axis| from[axis] + (to[axis] - from[axis]) * step as f32 / STEPS as f32);
        picture.at(point).unwrap_or_default()
    });
    [STEPS, EDGE_STEPS].map(|within| {
        let pairs = (0..STEPS).flat_map(|a| (a + 1..=STEPS.min(a + within)).map(move |b| (colours[a], colours[b])));
        pairs.flat_map(|(a, b)| (0..3).map(move |channel| a[channel].abs_diff(b[channel]))).max().unwrap_or(0).into()
    })
}

/// A blurred solved cube still has the right colour at most spots, so colours alone cannot tell.
/// Only the stronger edges count: a stickerless face of one colour has next to none.
fn is_sharp(mut edges: Vec<[f32; 2]>) -> bool {
    edges.sort_by(|a, b| b[0].total_cmp(&a[0]));
    edges.truncate(edges.len().div_ceil(4));
    let sharpness = |&[whole, close]: &[f32; 2]| if whole < MIN_CONTRAST { 0.0 } else { close / whole };
    quantile(&mut edges.iter().map(sharpness).collect::<Vec<_>>(), 0.5) >= MIN_SHARPNESS
}
