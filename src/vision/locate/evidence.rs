//! How much a grid looks like a cube's face, whatever the colours of its stickers and its body.

use super::edges::Edges;
use crate::vision::grid::{Grid, Point, cell};
use crate::vision::linear::quantile;

/// The edge strength of a flat surface, from a camera's noise and compression.
const NOISE: f32 = 0.012;
/// Offsets from a cell's middle at which it should be flat.
const INSIDE: [f32; 5] = [-0.24, -0.12, 0.0, 0.12, 0.24];
/// Offsets along a side at which its border is looked for, clear of rounded corners.
const ALONG: [f32; 3] = [-0.2, 0.0, 0.2];
/// Offsets from the middle between which a border lies: a sticker's rim, or a seam.
const ACROSS: [f32; 7] = [0.33, 0.37, 0.41, 0.45, 0.49, 0.53, 0.57];

/// From 0 to 1. The worst cells count double, since a grid one cell off is right in the other six.
pub(super) fn of_face(edges: &Edges, grid: &Grid) -> f32 {
    let Some(colours) = (0..9).map(|at| edges.colour_at(grid.at(cell(at)))).collect::<Option<Vec<_>>>() else {
        return 0.0;
    };
    let brightness = |at: usize| colours[at].into_iter().max().map_or(0.0, f32::from);
    let brightest = (0..9).map(brightness).fold(1.0, f32::max);
    let mut cells: [f32; 9] = std::array::from_fn(|at| {
        // No sticker is black, but the holes in a robot are, and they can be square.
        let lit = if at == 4 { 1.0 } else { (brightness(at) / (0.18 * brightest)).min(1.0) };
        lit * of_cell(edges, grid, cell(at))
    });
    cells.sort_by(f32::total_cmp);
    (cells.iter().sum::<f32>() + cells[..3].iter().sum::<f32>()) / 12.0
}

/// How clearly a cell's borders stand out from its inside.
fn of_cell(edges: &Edges, grid: &Grid, [u, v]: Point) -> f32 {
    let strength = |[du, dv]: Point| edges.strength_at(grid.at([u + du, v + dv]));
    let mut inside: Vec<f32> = INSIDE.iter().flat_map(|&du| INSIDE.map(|dv| strength([du, dv]))).flatten().collect();
    if inside.is_empty() {
        return 0.0;
    }
    let roughness = quantile(&mut inside, 0.7) + NOISE;
    let side = |[x, y]: Point| {
        let point = |along: f32, across: f32| [x * across + y * along, y * across + x * along];
        let mut borders =
            ALONG.map(|along| ACROSS.iter().filter_map(|&across| strength(point(along, across))).fold(0.0, f32::max));
        borders.sort_by(f32::total_cmp);
        let contrast = (borders[0] + borders[1]) / 2.0 / roughness;
        let clarity = ((contrast - 1.0) / (contrast + 0.5) * 1.25).clamp(0.0, 1.0);
        // A side beyond a tight crop speaks neither for the face nor against it.
        if strength(point(0.0, 0.5)).is_none() { clarity.max(0.7) } else { clarity }
    };
    let mut sides = [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]].map(side);
    sides.sort_by(f32::total_cmp);
    0.3 * (sides[0] + sides[1]) + 0.2 * (sides[2] + sides[3])
}
