//! Scores how much a grid looks like a cube's face, whatever the colours of its stickers and its body.

use super::edges::Edges;
use crate::vision::Rgb;
use crate::vision::grid::{CENTRE, Grid, Point, cell};
use crate::vision::linear::quantile;
use crate::vision::patch::{are_alike, level};

/// The edge strength of a flat surface, from a camera's noise and compression.
const NOISE: f32 = 0.012;
/// What a side counts for that lies beyond a tight crop: neither for the face nor against it.
const CROPPED: f32 = 0.7;
/// What a side counts for between two cells of one colour, where blur can hide a stickerless seam.
const SEAMLESS: f32 = 0.3;
/// By what factor those two may raise the evidence of the borders that were seen.
const MAX_EXCUSED: f32 = 1.4;
/// The share of a cell's inside that should be flat; a logo or a gripper may take the rest.
const FLAT_SHARE: f32 = 0.6;
/// Offsets from a cell's middle at which it should be flat.
const INSIDE: [f32; 5] = [-0.24, -0.12, 0.0, 0.12, 0.24];
/// Towards each side of a cell.
const DIRECTIONS: [Point; 4] = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]];
/// Offsets along a side at which its border is looked for, clear of rounded corners.
const ALONG: [f32; 3] = [-0.2, 0.0, 0.2];
/// Offsets from the middle between which a border lies: a sticker's rim, or a seam.
const ACROSS: [f32; 7] = [0.33, 0.37, 0.41, 0.45, 0.49, 0.53, 0.57];

/// A pattern goes on beyond the face if the grid, moved by one cell, keeps this share of its evidence.
const REPEAT_SHARE: f32 = 0.9;
/// Repeats are looked for only above this evidence, since a faint face can match its surroundings by chance.
const MIN_REPEAT_EVIDENCE: f32 = 0.7;
/// Cells are tiny if more than this many fit along the picture's long side.
const TINY_CELLS_ACROSS: f32 = 20.0;
/// What is taken off the score for tiny cells.
const TINY_PENALTY: f32 = 0.07;
/// What is taken off if every cell is grey.
const COLOURLESS_PENALTY: f32 = 0.1;
/// What is taken off for a pattern that goes on beyond the nine cells.
const REPEAT_PENALTY: f32 = 0.45;
/// The quantile of the edge strengths inside a cell that stands for a line across it.
const LINE_QUANTILE: f32 = 0.92;
/// The quantile of the nine cells whose line stands for the whole grid.
const CROSSED_CELLS_QUANTILE: f32 = 0.4;
/// Every cell counts as at least as rough as this share of that line's strength.
const CROSSED_ROUGHNESS: f32 = 0.45;
/// A cell counts for less if it is darker than this share of the brightest cell.
const DARK_CELL_SHARE: f32 = 0.18;
/// The weight of each of a cell's two least clear sides.
const WEAK_SIDE_WEIGHT: f32 = 0.3;
/// The weight of each of its two clearest sides.
const STRONG_SIDE_WEIGHT: f32 = 0.2;

/// What is taken off for things that are more often found on keyboards, tiles and machines than on a
/// cube: tiny cells, no colour in any of them, and a pattern that goes on beyond the nine.
pub(super) fn penalty(edges: &Edges, grid: &Grid, evidence: f32) -> f32 {
    let is_grey = |colour: Rgb| colour.iter().all(|&value| level(colour) - value <= 4 + level(colour) / 5);
    let colourless = (0..9).filter_map(|at| edges.colour_at(grid.at(cell(at)))).all(is_grey);
    let goes_on = |step: &&Point| of_face(edges, &grid.moved(**step)) > REPEAT_SHARE * evidence;
    let repeats = evidence > MIN_REPEAT_EVIDENCE && DIRECTIONS.iter().filter(goes_on).count() >= 2;
    let tiny = TINY_CELLS_ACROSS * grid.pitch() < edges.width.max(edges.height) as f32;
    TINY_PENALTY * f32::from(tiny) + COLOURLESS_PENALTY * f32::from(colourless) + REPEAT_PENALTY * f32::from(repeats)
}

/// From 0 to 1. The worst cells count double, since a grid one cell off is right in the other six.
pub(super) fn of_face(edges: &Edges, grid: &Grid) -> f32 {
    let Some(colours) = (0..9).map(|at| edges.colour_at(grid.at(cell(at)))).collect::<Option<Vec<_>>>() else {
        return 0.0;
    };
    let brightness = |at: usize| f32::from(level(colours[at]));
    let brightest = (0..9).map(brightness).fold(1.0, f32::max);
    let mut insides: [Vec<f32>; 9] = std::array::from_fn(|at| inside_of(edges, grid, cell(at)));
    // A line may cross a few cells. Where lines cross most, the grid is coarser than what it lies on.
    let crossed =
        quantile(&mut insides.each_mut().map(|inside| quantile(inside, LINE_QUANTILE)), CROSSED_CELLS_QUANTILE);
    let roughness =
        insides.map(|mut inside| quantile(&mut inside, FLAT_SHARE).max(CROSSED_ROUGHNESS * crossed) + NOISE);
    let sides: [[Side; 4]; 9] = std::array::from_fn(|at| sides_of(edges, grid, cell(at), roughness[at]));
    let total = |value: fn(&Side) -> f32| {
        let mut cells: [f32; 9] = std::array::from_fn(|at| {
            // No sticker is black, but the holes in a robot are, and they can be square.
            let lit = if at == CENTRE { 1.0 } else { (brightness(at) / (DARK_CELL_SHARE * brightest)).min(1.0) };
            let mut sides = sides[at].each_ref().map(value);
            sides.sort_by(f32::total_cmp);
            lit * (WEAK_SIDE_WEIGHT * (sides[0] + sides[1]) + STRONG_SIDE_WEIGHT * (sides[2] + sides[3]))
        });
        cells.sort_by(f32::total_cmp);
        (cells.iter().sum::<f32>() + cells[..3].iter().sum::<f32>()) / 12.0
    };
    // Excuses alone would make a face of a blank wall.
    total(|side| side.clarity.max(side.excuse)).min(MAX_EXCUSED * total(|side| side.clarity))
}

/// One side of one cell.
struct Side {
    /// How clearly its border stands out from the cell's inside, from 0 to 1.
    clarity: f32,
    /// What it counts for where there is a reason for seeing no border.
    excuse: f32,
}

/// Edge strengths within a cell whose middle is in the picture, and so at least one.
fn inside_of(edges: &Edges, grid: &Grid, [u, v]: Point) -> Vec<f32> {
    INSIDE.iter().flat_map(|du| INSIDE.map(|dv| edges.strength_at(grid.at([u + du, v + dv])))).flatten().collect()
}

fn sides_of(edges: &Edges, grid: &Grid, [u, v]: Point, roughness: f32) -> [Side; 4] {
    let strength = |[du, dv]: Point| edges.strength_at(grid.at([u + du, v + dv]));
    let side = |[x, y]: Point| {
        let point = |along: f32, across: f32| [x * across + y * along, y * across + x * along];
        let mut borders =
            ALONG.map(|along| ACROSS.iter().filter_map(|&across| strength(point(along, across))).fold(0.0, f32::max));
        borders.sort_by(f32::total_cmp);
        let contrast = (borders[0] + borders[1]) / 2.0 / roughness;
        let clarity = ((contrast - 1.0) / (contrast + 0.5) * 1.25).clamp(0.0, 1.0);
        let colour = |across: f32| edges.colour_at(grid.at([u + x * across, v + y * across]));
        let is_inner = (u + x).abs() < 1.5 && (v + y).abs() < 1.5;
        let excuse = match (colour(0.0), colour(0.5), colour(1.0)) {
            (_, None, _) => CROPPED,
            (Some(own), _, Some(next)) if is_inner && are_alike(own, next) => SEAMLESS,
            _ => 0.0,
        };
        Side { clarity, excuse }
    };
    DIRECTIONS.map(side)
}
