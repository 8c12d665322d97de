//! Small dense least-squares problems, for fitting grids and colours.

use nalgebra::{SMatrix, SVector};

/// A smaller pivot means that the observations leave an unknown open.
const MIN_PIVOT: f64 = 1e-9;

/// The normal equations of a weighted least-squares problem in `N` unknowns.
pub(super) struct LeastSquares<const N: usize> {
    matrix: SMatrix<f64, N, N>,
    target: SVector<f64, N>,
}

impl<const N: usize> LeastSquares<N> {
    pub fn new() -> Self {
        LeastSquares { matrix: SMatrix::zeros(), target: SVector::zeros() }
    }

    /// Asks that the sum of `terms`, each an unknown and its factor, be `value`.
    pub fn observe(&mut self, terms: &[(usize, f32)], value: f32, weight: f32) {
        for &(row, factor) in terms {
            let weighted = f64::from(weight) * f64::from(factor);
            self.target[row] += weighted * f64::from(value);
            for &(column, other) in terms {
                self.matrix[(column, row)] += weighted * f64::from(other);
            }
        }
    }

    /// The best unknowns, or `None` where the observations leave one open.
    pub fn solve(self) -> Option<[f32; N]> {
        let factors = self.matrix.cholesky()?;
        let is_settled = factors.l_dirty().diagonal().iter().all(|root| root * root >= MIN_PIVOT);
        is_settled.then(|| <[f64; N]>::from(factors.solve(&self.target)).map(|value| value as f32))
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
