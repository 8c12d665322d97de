//! Which colour each sticker has. A [`Model`] says how the six colours look on each face, and prices
//! every sticker as every colour; [`legal`] finds the cheapest cube at those prices; [`search`]
//! alternates between the two.
//!
//! A cost is a negative log-likelihood: of two explanations that differ by 3, the cheaper is 20
//! times as likely.

mod lamp;
pub(in crate::vision) mod legal;
mod model;
pub(in crate::vision) mod palette;
pub(in crate::vision) mod rig;
mod sample;
mod samples;
mod scatter;
pub(in crate::vision) mod search;

pub(in crate::vision) use model::Model;
pub(in crate::vision) use samples::Samples;

use crate::cube::{Face, Stickers};
use crate::vision::grid::CENTRE;
use crate::vision::linear::cheapest;

/// What it costs to call each sticker each colour.
pub(in crate::vision) type ColourCosts = [[f32; 6]; 54];

/// A colour for each sticker. Once the centres are settled, colour `n` is that of face `n`.
pub(in crate::vision) type Labels = [usize; 54];

pub(in crate::vision) fn stickers(labels: &Labels) -> Stickers {
    Stickers(labels.map(|colour| Face::ALL[colour]))
}

/// The colour that a sticker looks most like.
pub(in crate::vision) fn likeliest(costs: &[f32; 6]) -> usize {
    cheapest(0..6, |&colour| costs[colour]).unwrap_or(0)
}

/// How much more `colour` costs than the one that the sticker looks most like.
pub(in crate::vision) fn excess_cost(costs: &[f32; 6], colour: usize) -> f32 {
    costs[colour] - costs[likeliest(costs)]
}

/// The sticker in the middle of a face.
pub(in crate::vision) fn centre(face: usize) -> usize {
    9 * face + CENTRE
}
