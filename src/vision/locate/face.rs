//! Finds the face in a picture. Patches of even colour propose grids, and the picture's edges judge
//! them: a face is nine flat cells, each with a border.

use super::edges::Edges;
use super::{blobs, evidence, lattice};
use crate::vision::Picture;
use crate::vision::grid::{Grid, upright};
use crate::vision::linear::cheapest;

/// The long side of the copies that are searched, in order: the first suits most pictures, the
/// second blurred and noisy ones, and the others a small cube or faint seams.
const WORKING_SIDES: [f32; 4] = [220.0, 110.0, 400.0, 800.0];

/// A score that ends the search early.
const CERTAIN: f32 = 0.85;
/// The least score of a face.
const ENOUGH: f32 = 0.55;
/// The least score of a face on a stored grid, which has no rival places to beat.
const ENOUGH_WHERE_STORED: f32 = 0.45;
/// How far a face may be from the stored grid and still count as being there, in cells.
const IN_PLACE: f32 = 0.7;

/// How far from the stored grid a rival face is looked for, in cells.
const NEARBY: f32 = 1.6;
/// By how much such a rival's score must be higher for it to win.
const RIVAL_LEAD: f32 = 0.15;

/// The face's grid, with its top towards the picture's. A face at or near the `stored` grid comes
/// before one elsewhere.
pub(super) fn locate(picture: &Picture, stored: Option<Grid>) -> Option<Grid> {
    let (pixels, shrunk_by) = picture.kept();
    let long_side = pixels.width().max(pixels.height()) as f32;
    let is_expected = |grid: &Grid| stored.is_none_or(|stored| stored.is_near(grid, IN_PLACE));
    let mut found: Vec<(Grid, f32)> = Vec::new();
    let mut at_stored = 0.0f32;
    let mut tried = Vec::new();
    for side in WORKING_SIDES {
        let factor = (long_side / side).round().max(1.0) as u32;
        if tried.contains(&factor) {
            continue;
        }
        tried.push(factor);
        let Some(edges) = Edges::of(pixels, factor as usize) else { continue };
        let scale = (factor * shrunk_by) as f32;
        // People crop photographs to the face.
        let width = edges.width as f32;
        let height = edges.height as f32;
        let cropped = Grid::through([[0.0, 0.0], [width, 0.0], [width, height], [0.0, height]]);
        let stored = stored.map(|stored| stored.scaled(1.0 / scale));
        let expected = cropped.into_iter().chain(stored);
        for proposal in lattice::propose(&blobs::find(&edges), expected) {
            let evidence = evidence::of_face(&edges, &proposal.grid);
            let score = proposal.score(evidence) - evidence::penalty(&edges, &proposal.grid, evidence);
            found.push((proposal.grid.scaled(scale), score));
        }
        if let Some(stored) = stored {
            let evidence = evidence::of_face(&edges, &stored);
            at_stored = at_stored.max(evidence - evidence::penalty(&edges, &stored, evidence));
        }
        if found.iter().any(|(grid, score)| *score >= CERTAIN && is_expected(grid)) {
            break;
        }
    }
    let least = |grid: &Grid| if stored.is_some() && is_expected(grid) { ENOUGH_WHERE_STORED } else { ENOUGH };
    found.retain(|(grid, score)| *score >= least(grid));
    let best_within = |cells: f32| {
        let near = found.iter().filter(|(grid, _)| stored.is_none_or(|stored| stored.is_near(grid, cells)));
        cheapest(near.copied(), |(_, score)| -score)
    };
    // A cube that has moved by a whole cell still fills six cells of the stored grid.
    let moved = best_within(NEARBY).is_some_and(|(_, score)| score > at_stored + RIVAL_LEAD);
    let trusted = stored.filter(|_| at_stored >= ENOUGH_WHERE_STORED && !moved);
    let grid = match best_within(IN_PLACE) {
        Some((grid, score)) if best_within(NEARBY).is_none_or(|(_, other)| other < score + RIVAL_LEAD) => grid,
        _ => trusted.or_else(|| Some(best_within(f32::INFINITY)?.0))?,
    };
    Grid::through(upright(grid.corners())?)
}
