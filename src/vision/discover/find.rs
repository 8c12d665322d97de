//! Works out which place each cell of a picture shows, and picks the best spot for each place.

use std::array;

use super::lesson::Origins;
use super::recording::{Recording, Series, square};
use crate::vision::grid::CENTRE;
use crate::vision::linear::quantile;
use crate::vision::spots::stored::Spot;

/// The share of a cell's changes that a place must explain. Chance explains up to about half.
const MIN_EXPLAINED: f32 = 0.65;
/// The steps of a distance along a row and along a diagonal, which are about as 1 to √2.
const STEP: [u16; 2] = [5, 7];
/// A spot has cells of its own place on every side.
const MIN_DEPTH: u16 = 2 * STEP[0];
/// And it lies at least this share as deep in its sticker as is usual in its picture.
const SLIVER: f32 = 0.35;

/// The colours that one place has in the looks.
struct ExpectedColours {
    place: usize,
    colours: Vec<u8>,
    /// One over the number of looks with each colour.
    shares: [f32; 6],
}

/// The expected colours of all places that can change.
pub(super) struct Expectations(Vec<ExpectedColours>);

/// The place that explains a cell best.
#[derive(Clone, Copy)]
pub(super) struct PlaceMatch {
    place: usize,
    /// The share of the cell's changes that it explains.
    pub explained: f32,
    /// How large those changes are.
    contrast: f32,
}

impl Expectations {
    pub fn new(cube_states: &[Origins]) -> Expectations {
        let expected = |place: usize| {
            let colours: Vec<u8> = cube_states.iter().map(|cube| cube[place] / 9).collect();
            let count = |colour: usize| colours.iter().filter(|&&other| usize::from(other) == colour).count();
            ExpectedColours { place, shares: array::from_fn(|colour| 1.0 / count(colour).max(1) as f32), colours }
        };
        Expectations((0..54).filter(|place| place % 9 != CENTRE).map(expected).collect())
    }

    /// An analysis of variance: a place explains what is left when each colour's looks are averaged.
    pub fn best(&self, series: &Series) -> PlaceMatch {
        let mut place = 0;
        let mut most = 0.0;
        for expected in &self.0 {
            // Eight, so that the mask spares a check of the index.
            let mut sums = [[0.0f32; 4]; 8];
            for (&colour, seen) in expected.colours.iter().zip(series) {
                let sum = &mut sums[usize::from(colour & 7)];
                *sum = [sum[0] + seen[0], sum[1] + seen[1], sum[2] + seen[2], sum[3] + seen[3]];
            }
            let between: f32 = sums.into_iter().zip(expected.shares).map(|(sum, share)| square(sum) * share).sum();
            if between > most {
                place = expected.place;
                most = between;
            }
        }
        PlaceMatch {
            place,
            explained: most / series.iter().copied().map(square).sum::<f32>().max(1.0),
            contrast: most.sqrt(),
        }
    }
}

/// For each place that some camera shows, the spot that lies deepest in it and shows its colours best.
/// That passes over glare, and over a sticker's reflection in a shaft.
pub(super) fn spots(recordings: &[Recording], expectations: &Expectations) -> Vec<Spot> {
    let mut best: [Option<(f32, u16, Spot)>; 54] = [None; 54];
    for (picture, recording) in recordings.iter().enumerate() {
        let mut cells = vec![None; recording.len()];
        for &cell in &recording.changing {
            cells[cell] =
                Some(expectations.best(&recording.series(cell))).filter(|found| found.explained >= MIN_EXPLAINED);
        }
        let depths = depths(&cells, recording.width());
        for &cell in &recording.changing {
            let Some(PlaceMatch { place, explained, contrast }) = cells[cell].filter(|_| depths[cell] >= MIN_DEPTH)
            else {
                continue;
            };
            let merit = f32::from(depths[cell]) * contrast * explained.powi(4);
            if best[place].is_none_or(|(most, ..)| merit > most) {
                best[place] = Some((merit, depths[cell], Spot { place, picture, at: recording.pixel(cell) }));
            }
        }
    }
    // A sliver beside a shaft is narrower than a sample, and lost at the least nudge of the camera.
    let is_wide = |&(_, depth, spot): &(f32, u16, Spot)| {
        let alike = best.iter().flatten().filter(|(.., other)| other.picture == spot.picture);
        f32::from(depth) >= SLIVER * quantile(&mut alike.map(|&(_, depth, _)| depth.into()).collect::<Vec<_>>(), 0.5)
    };
    best.into_iter().flatten().filter(is_wide).map(|(.., spot)| spot).collect()
}

/// How far each cell is from one of another place or of none, in two sweeps.
fn depths(cells: &[Option<PlaceMatch>], width: usize) -> Vec<u16> {
    let place = |cell: usize| cells[cell].map(|found| found.place);
    let is_inner = |&cell: &usize| {
        place(cell).is_some() && (1..width - 1).contains(&(cell % width)) && cell > width && cell + width < cells.len()
    };
    let inner: Vec<usize> = (0..cells.len()).filter(is_inner).collect();
    let mut depths = vec![0; cells.len()];
    inner.iter().for_each(|&cell| depths[cell] = u16::MAX / 2);
    let sweeps = inner.iter().map(|&cell| (cell, -1)).chain(inner.iter().rev().map(|&cell| (cell, 1)));
    for (cell, direction) in sweeps {
        for (away, step) in [(1, STEP[0]), (width - 1, STEP[1]), (width, STEP[0]), (width + 1, STEP[1])] {
            let other = cell.wrapping_add_signed(direction * away as isize);
            depths[cell] = depths[cell].min(step + if place(other) == place(cell) { depths[other] } else { 0 });
        }
    }
    depths
}
