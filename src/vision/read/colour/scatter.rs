//! Estimates how widely the stickers of a scan stray, and in which direction.
//!
//! Gloss moves stickers only towards white. Taken for noise in every direction, it blurs the hues
//! that still tell them apart, and a pale red then passes for orange with false confidence.

use super::sample::{Log, Match, Scatter};
use crate::vision::linear::quantile;

/// No scan is trusted to be less noisy than this, since 54 stickers can fit well by chance.
const MIN_SCALE: f32 = 0.7;
const MAX_SCALE: f32 = 6.0;
/// The median misfit of a sticker. Student's t has 2.8, and fitting hides part of it.
const USUAL_MISFIT: f32 = 2.0;
/// Likewise the share of a sticker's expected stray towards white that fitting leaves.
const USUAL_STRAY: f32 = 0.75;
/// Less gloss than this is found by chance in matt stickers, and counts as none.
const MIN_GLOSS: f32 = 0.18;
/// More would let any sticker pass for white.
const MAX_GLOSS: f32 = 0.3;

/// The scale of a first guess at the colours.
const FIRST_SCALE: f32 = 2.5;
/// The least scale for a coupling on a centre.
const MIN_COUPLING_SCALE: f32 = 2.0;
/// The extra scatter of a coupling's brightness.
const COUPLING_SHADE: f32 = 0.3;

/// For a first guess at the colours, which leaves much room for error.
pub(super) fn first() -> Scatter {
    Scatter { scale: FIRST_SCALE, gloss: 0.0, shade: 0.0, haze: [0.0; 3] }
}

/// For a centre. A coupling in the face's colour is of other stuff than the stickers, so little but its hue counts.
pub(super) fn of_couplings(stickers: Scatter) -> Scatter {
    Scatter { scale: stickers.scale.max(MIN_COUPLING_SCALE), gloss: MAX_GLOSS, shade: COUPLING_SHADE, ..stickers }
}

/// One step towards the scatter of these stickers, each with how far its colour is below white.
pub(super) fn refitted(scatter: Scatter, matches: &[(Match, Log)]) -> Scatter {
    if matches.is_empty() {
        return scatter;
    }
    let typical = quantile(&mut matches.iter().map(|(found, _)| found.misfit).collect::<Vec<_>>(), 0.5);
    // Fisher's scoring for the variance along one direction.
    let mut excess = 0.0;
    let mut information = f32::EPSILON;
    for [seen, expected] in matches.iter().map(|(found, below_white)| found.stray(*below_white)) {
        excess += seen / USUAL_STRAY - expected;
        information += expected * expected;
    }
    let gloss = (scatter.gloss.powi(2) + excess / information).max(0.0).sqrt();
    Scatter {
        scale: (scatter.scale * (typical / USUAL_MISFIT).sqrt()).clamp(MIN_SCALE, MAX_SCALE),
        gloss: if gloss < MIN_GLOSS { 0.0 } else { gloss.min(MAX_GLOSS) },
        ..scatter
    }
}
