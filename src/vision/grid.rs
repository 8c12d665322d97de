//! Where a face lies in a picture: a perspective map from cells to pixels.

use super::linear::LeastSquares;

/// A place in a picture, or on a face in cells from the middle of its centre sticker.
pub(super) type Point = [f32; 2];

/// The place of the centre among a face's nine stickers.
pub(super) const CENTRE: usize = 4;

/// A face's outer corners in cells: top left, top right, bottom right, bottom left.
const OUTLINE: [Point; 4] = [[-1.5, -1.5], [1.5, -1.5], [1.5, 1.5], [-1.5, 1.5]];

/// How much the logarithms of two near grids' sizes may differ, for each cell of distance that is allowed.
const SIZE_TOLERANCE_PER_CELL: f32 = 0.4;

pub(super) fn distance(a: Point, b: Point) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// The middle of sticker 0 to 8, in cells.
pub(super) fn cell(sticker: usize) -> Point {
    [(sticker % 3) as f32 - 1.0, (sticker / 3) as f32 - 1.0]
}

/// A face's nine cells with left and right exchanged.
pub(super) fn mirror_face<T: Copy>(cells: [T; 9]) -> [T; 9] {
    std::array::from_fn(|at| cells[at / 3 * 3 + 2 - at % 3])
}

/// A homography with its last element fixed at 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Grid([f32; 8]);

impl Grid {
    /// A grid of squares, with `step` pixels from one column to the next.
    pub fn square(centre: Point, step: Point) -> Grid {
        Grid([step[0], -step[1], centre[0], step[1], step[0], centre[1], 0.0, 0.0])
    }

    /// The grid whose [`Grid::corners`] are these.
    pub fn through(corners: [Point; 4]) -> Option<Grid> {
        Grid::fit(OUTLINE.into_iter().zip(corners).map(|(cell, pixel)| (cell, pixel, 1.0)))
    }

    /// The grid that best takes each cell to its pixel, and stays like this one where they leave it
    /// open. `stiffness` is the weight of each of this grid's corners against one match.
    pub fn pulled_to(&self, matches: impl Iterator<Item = (Point, Point)>, stiffness: f32) -> Option<Grid> {
        let held = OUTLINE.map(|cell| (cell, self.at(cell), stiffness));
        Grid::fit(matches.map(|(cell, pixel)| (cell, pixel, 1.0)).chain(held))
    }

    fn fit(matches: impl Iterator<Item = (Point, Point, f32)>) -> Option<Grid> {
        let mut problem = LeastSquares::<8>::new();
        for ([u, v], pixel, weight) in matches {
            for (first, value) in [(0, pixel[0]), (3, pixel[1])] {
                let terms = [(first, u), (first + 1, v), (first + 2, 1.0), (6, -u * value), (7, -v * value)];
                problem.observe(&terms, value, weight);
            }
        }
        problem.solve().map(Grid)
    }

    pub fn at(&self, [u, v]: Point) -> Point {
        let h = &self.0;
        let shrink = 1.0 / (h[6] * u + h[7] * v + 1.0);
        [(h[0] * u + h[1] * v + h[2]) * shrink, (h[3] * u + h[4] * v + h[5]) * shrink]
    }

    pub fn centre(&self) -> Point {
        self.at([0.0, 0.0])
    }

    /// The face's outer corners: top left, top right, bottom right, bottom left.
    pub fn corners(&self) -> [Point; 4] {
        OUTLINE.map(|corner| self.at(corner))
    }

    /// The same face, with the top that it has once the picture is turned clockwise by `degrees`.
    pub fn upright_after(&self, degrees: f32) -> Option<Grid> {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let mut corners = self.corners();
        let turned = corners.map(|[x, y]| [x * cos - y * sin, x * sin + y * cos]);
        let top_left = upright(turned)?[0];
        corners.rotate_left(turned.iter().position(|&corner| corner == top_left)?);
        Grid::through(corners)
    }

    /// Pixels from one sticker to the next.
    pub fn pitch(&self) -> f32 {
        (distance(self.at([-0.5, 0.0]), self.at([0.5, 0.0])) + distance(self.at([0.0, -0.5]), self.at([0.0, 0.5])))
            / 2.0
    }

    /// Whether the two lie within `cells` of each other and are about as large.
    pub fn is_near(&self, other: &Grid, cells: f32) -> bool {
        let pitch = self.pitch();
        distance(self.centre(), other.centre()) < cells * pitch
            && (other.pitch() / pitch).ln().abs() < SIZE_TOLERANCE_PER_CELL * cells
    }

    /// The grid whose centre is at `cells` on this one.
    pub fn moved(&self, cells: Point) -> Grid {
        let [x, y] = self.at(cells);
        let h = &self.0;
        let shrink = 1.0 / (h[6] * cells[0] + h[7] * cells[1] + 1.0);
        Grid([h[0] * shrink, h[1] * shrink, x, h[3] * shrink, h[4] * shrink, y, h[6] * shrink, h[7] * shrink])
    }

    /// The same grid in a picture `factor` times as large.
    pub fn scaled(&self, factor: f32) -> Grid {
        Grid(std::array::from_fn(|at| if at < 6 { self.0[at] * factor } else { self.0[at] }))
    }
}

/// Four corners in any order, put clockwise from the top left; `None` unless they enclose a convex
/// area.
pub(super) fn upright(mut corners: [Point; 4]) -> Option<[Point; 4]> {
    let middle = [0, 1].map(|axis| corners.iter().map(|corner| corner[axis]).sum::<f32>() / 4.0);
    let bearing = |corner: &Point| (corner[1] - middle[1]).atan2(corner[0] - middle[0]);
    corners.sort_by(|a, b| bearing(a).total_cmp(&bearing(b)));
    let side = |from: usize| [0, 1].map(|axis| corners[(from + 1) % 4][axis] - corners[from % 4][axis]);
    let convex = (0..4).all(|at| side(at)[0] * side(at + 1)[1] - side(at)[1] * side(at + 1)[0] > 1.0);
    let rightwards = |first: usize| side(first)[0] - side(first + 2)[0] + side(first + 1)[1] - side(first + 3)[1];
    let first = (0..4).max_by(|&a, &b| rightwards(a).total_cmp(&rightwards(b)))?;
    corners.rotate_left(first);
    convex.then_some(corners)
}
