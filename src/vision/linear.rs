//! Small dense least-squares problems, for fitting grids and colours.

/// The normal equations of a weighted least-squares problem in `N` unknowns.
pub(super) struct LeastSquares<const N: usize> {
    matrix: [[f64; N]; N],
    target: [f64; N],
}

impl<const N: usize> LeastSquares<N> {
    pub fn new() -> Self {
        LeastSquares { matrix: [[0.0; N]; N], target: [0.0; N] }
    }

    /// Asks that the sum of `terms`, each an unknown and its factor, be `value`.
    pub fn observe(&mut self, terms: &[(usize, f32)], value: f32, weight: f32) {
        for &(row, factor) in terms {
            let weighted = f64::from(weight) * f64::from(factor);
            self.target[row] += weighted * f64::from(value);
            for &(column, other) in terms {
                self.matrix[row][column] += weighted * f64::from(other);
            }
        }
    }

    /// The best unknowns, or `None` where the observations leave one open.
    pub fn solve(mut self) -> Option<[f32; N]> {
        // The matrix is symmetric and positive, so elimination needs no pivoting.
        for pivot in 0..N {
            let (top, value) = (self.matrix[pivot], self.target[pivot]);
            if top[pivot].is_nan() || top[pivot] < 1e-9 {
                return None;
            }
            for row in (pivot + 1..N).filter(|&row| top[row] != 0.0) {
                let factor = top[row] / top[pivot];
                self.matrix[row][row..].iter_mut().zip(&top[row..]).for_each(|(cell, top)| *cell -= factor * top);
                self.target[row] -= factor * value;
            }
        }
        let mut unknowns = [0.0; N];
        for row in (0..N).rev() {
            let known: f64 = (row + 1..N).map(|column| self.matrix[row][column] * unknowns[column]).sum();
            unknowns[row] = (self.target[row] - known) / self.matrix[row][row];
        }
        Some(unknowns.map(|value| value as f32))
    }
}

/// The item with the lowest `cost`; the first of equals.
pub(super) fn cheapest<T>(items: impl IntoIterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    items.into_iter().map(|item| (cost(&item), item)).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, item)| item)
}

/// The value that `share` of `values` lie below. Reorders them; there must be at least one.
pub(super) fn quantile(values: &mut [f32], share: f32) -> f32 {
    let rank = ((values.len() - 1) as f32 * share).round() as usize;
    *values.select_nth_unstable_by(rank, f32::total_cmp).1
}
