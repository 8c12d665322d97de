//! Proposes grids from blobs. Any two blobs of similar size propose a lattice. The best-supported places on it are
//! then fitted with perspective, which fills in the stickers that made no blob.

use std::ops::RangeInclusive;

use super::blobs::Blob;
use crate::vision::grid::{Grid, Point, cell, distance};

/// How far apart two proposing blobs may be, in cells: side by side, diagonal, or one cell between.
const STEPS: [[i32; 2]; 3] = [[1, 0], [1, 1], [2, 0]];
/// A sticker's width over the distance to the next. Blur eats into a blob from every side.
const STICKER_WIDTHS: RangeInclusive<f32> = 0.5..=1.12;
/// How far a blob may lie from the middle of its cell, in cells.
const TOLERANCE: f32 = 0.27;
/// How many grids are fitted and judged.
const MAX_PROPOSALS: usize = 40;

/// The share of a score that comes from the picture's edges.
const EVIDENCE_WEIGHT: f32 = 0.7;
/// The share that comes from blobs in the nine cells.
const SUPPORT_WEIGHT: f32 = 0.3;
/// What is taken off a score for each filled cell beside the face.
const OVERFLOW_PENALTY: f32 = 0.1;
/// How many of those cells may be filled without that penalty.
const FREE_OVERFLOW: f32 = 2.0;
/// Two blobs propose a lattice only if their sides differ by less than this factor.
const MAX_SIZE_RATIO: f32 = 1.5;
/// Grids that are nearer to each other than this, in cells, count as one proposal.
const SAME_GRID: f32 = 0.15;
/// The support that a grid needs to be proposed. Two well-placed blobs give 2.
const MIN_SEED_SUPPORT: f32 = 1.9;
/// How strongly a grid keeps its shape while it is fitted to blobs.
const STIFFNESS: f32 = 0.05;

pub(super) struct Proposal {
    pub grid: Grid,
    /// How well blobs fill the nine cells, from 0 to 9.
    support: f32,
    /// How well they fill the twelve cells beside those, as on a tiled wall or a larger puzzle.
    overflow: f32,
}

impl Proposal {
    /// About 1 for a clear face, given the `evidence` of the picture's edges.
    pub fn score(&self, evidence: f32) -> f32 {
        EVIDENCE_WEIGHT * evidence + SUPPORT_WEIGHT * self.support / 9.0
            - OVERFLOW_PENALTY * (self.overflow - FREE_OVERFLOW).max(0.0)
    }
}

/// Grids that the blobs suggest, and the `expected` ones fitted to them.
pub(super) fn propose(blobs: &[Blob], expected: impl Iterator<Item = Grid>) -> Vec<Proposal> {
    let mut seeds = Vec::new();
    for (at, a) in blobs.iter().enumerate() {
        for b in blobs[..at].iter().filter(|b| a.side.max(b.side) < MAX_SIZE_RATIO * a.side.min(b.side)) {
            STEPS.iter().for_each(|&step| seed(blobs, a, b, step, &mut seeds));
        }
    }
    seeds.sort_by(|a, b| b.1.total_cmp(&a.1));
    let mut distinct: Vec<Grid> = Vec::new();
    for (grid, _) in seeds {
        if distinct.len() == MAX_PROPOSALS {
            break;
        }
        if !distinct.iter().any(|other| other.is_near(&grid, SAME_GRID)) {
            distinct.push(grid);
        }
    }
    distinct.into_iter().chain(expected).filter_map(|grid| refine(blobs, grid)).collect()
}

/// Adds, with its support, each square grid in which `b` lies `step` cells from `a`.
fn seed(blobs: &[Blob], a: &Blob, b: &Blob, step: [i32; 2], seeds: &mut Vec<(Grid, f32)>) {
    let [dx, dy] = [b.centre[0] - a.centre[0], b.centre[1] - a.centre[1]];
    let [across, down] = step.map(|cells| cells as f32);
    let span = across * across + down * down;
    let column = [(dx * across + dy * down) / span, (dy * across - dx * down) / span];
    let pitch = distance(column, [0.0; 2]);
    if !STICKER_WIDTHS.contains(&((a.side + b.side) / 2.0 / pitch)) {
        return;
    }
    let mut filled = [[0.0f32; 5]; 5];
    let inverse = column.map(|value| value / (pitch * pitch));
    for blob in blobs.iter().filter(|blob| fits(blob, pitch)) {
        let [x, y] = [blob.centre[0] - a.centre[0], blob.centre[1] - a.centre[1]];
        let place = [x * inverse[0] + y * inverse[1] + 2.5, y * inverse[0] - x * inverse[1] + 2.5];
        if place.iter().all(|value| (0.0..5.0).contains(value)) {
            let [u, v] = place.map(|value| value as usize);
            filled[v][u] = filled[v][u].max(closeness(distance(place, [u as f32 + 0.5, v as f32 + 0.5])));
        }
    }
    let lattice = Grid::square(a.centre, column);
    for top in step[1] as usize..3 {
        for left in step[0] as usize..3 {
            let support: f32 = filled[top..top + 3].iter().flat_map(|row| &row[left..left + 3]).sum();
            if support > MIN_SEED_SUPPORT {
                seeds.push((Grid::square(lattice.at([left as f32 - 1.0, top as f32 - 1.0]), column), support));
            }
        }
    }
}

fn fits(blob: &Blob, pitch: f32) -> bool {
    blob.side >= 0.85 * STICKER_WIDTHS.start() * pitch && blob.side <= 1.1 * STICKER_WIDTHS.end() * pitch
}

/// 1 for a blob in the middle of its cell, falling to 0 at the tolerance.
fn closeness(cells: f32) -> f32 {
    (1.0 - (cells / TOLERANCE).powi(2)).max(0.0)
}

/// The blob nearest to the middle of a cell, and how many cells from it that is.
fn nearest(blobs: &[&Blob], grid: &Grid, place: Point) -> Option<(Point, f32)> {
    let middle = grid.at(place);
    let pitch = grid.pitch();
    let misses = blobs.iter().map(|blob| (blob.centre, distance(blob.centre, middle) / pitch));
    misses.min_by(|a, b| a.1.total_cmp(&b.1))
}

fn refine(blobs: &[Blob], mut grid: Grid) -> Option<Proposal> {
    let pitch = grid.pitch();
    let sized: Vec<&Blob> = blobs.iter().filter(|blob| fits(blob, pitch)).collect();
    for (reach, stiffness) in [(1.2 * TOLERANCE, STIFFNESS), (1.2 * TOLERANCE, STIFFNESS), (0.8 * TOLERANCE, STIFFNESS)]
    {
        let matches = (0..9).map(cell).filter_map(|place| {
            nearest(&sized, &grid, place).filter(|&(_, miss)| miss < reach).map(|(centre, _)| (place, centre))
        });
        grid = grid.pulled_to(matches, stiffness)?;
    }
    let filled = |place: Point| nearest(&sized, &grid, place).map_or(0.0, |(_, miss)| closeness(miss));
    let beside = [-1.0, 0.0, 1.0].into_iter().flat_map(|at| [[at, -2.0], [at, 2.0], [-2.0, at], [2.0, at]]);
    Some(Proposal { grid, support: (0..9).map(cell).map(filled).sum(), overflow: beside.map(filled).sum() })
}
