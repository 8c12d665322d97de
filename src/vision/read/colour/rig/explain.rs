//! Finds the colours and the cube in a look at spots, where no centre can be counted on.

use std::array;

use super::centres::{IDENTITY, find_orientation};
use super::learned::LearnedColours;
use crate::vision::read::colour::legal::lower_bound;
use crate::vision::read::colour::palette::{ORDERS, Order, USUAL, with_black};
use crate::vision::read::colour::sample::{mean, minus};
use crate::vision::read::colour::search::{Explanations, Fit, explain, from_palette, keep, nine_of_each};
use crate::vision::read::colour::{ColourCosts, Model, Samples, excess_cost};

/// Of the 30 ways in which six colours can lie on a cube, how many are followed to the end.
const SCHEMES_FOLLOWED: usize = 2;
/// How much dearer than the best such a way may look at first.
const SCHEME_MARGIN: f32 = 15.0;
/// The share of a face's difference in brightness that a start puts down to light, not to colours.
const DUE_TO_LIGHT: f32 = 0.7;
/// What was learned is enough if it leaves the stickers no more scattered than this.
const MAX_LEARNED_SCALE: f32 = 1.3;
/// And if their cube costs no more than this beyond each one's likeliest colour.
const MAX_LEARNED_EXCESS: f32 = 15.0;
/// Up to this, which is one sticker in doubt, the first cube that is found stands.
const MAX_PLAIN_EXCESS: f32 = 3.0;

/// Explains a look of either kind.
pub(in crate::vision) fn explain_any(scan: &Samples) -> Explanations {
    if !scan.is_at_spots() {
        return explain(scan);
    }
    let mut found = Explanations { cubes: Vec::new(), groupings: Vec::new() };
    if let Some(learned) = &scan.learned {
        let start = as_learned(scan, learned);
        let fit = oriented_fit(scan, start.clone());
        found.groupings.push(fit.clone());
        found.cubes.push(fit);
        if is_within(&found.cubes[0], MAX_PLAIN_EXCESS) {
            return found;
        }
        follow(scan, start.with_gains(face_gains(scan)), &mut found);
        if is_within(&found.cubes[0], MAX_LEARNED_EXCESS) {
            return found;
        }
    }
    // Another cube, or other light, is read as if nothing had been learned.
    for palette in scan.palettes().into_iter().chain(with_black(USUAL[0], [0, 3])) {
        let start = from_palette(scan, &palette);
        follow(scan, start.clone(), &mut found);
        follow(scan, start.with_gains(face_gains(scan)), &mut found);
    }
    found
}

fn is_within(fit: &Fit, max_excess: f32) -> bool {
    let excess_costs = fit.costs.iter().zip(fit.labels).map(|(costs, label)| excess_cost(costs, label));
    fit.model.scale() <= MAX_LEARNED_SCALE && excess_costs.sum::<f32>() <= max_excess
}

/// The rig as it was learned, under this scan's exposure.
pub(super) fn as_learned(scan: &Samples, learned: &LearnedColours) -> Model {
    from_palette(scan, &learned.colours()).with_offsets(learned.offsets.clone())
}

/// How much brighter than all of them each face seems to be lit.
fn face_gains(scan: &Samples) -> [f32; 6] {
    let all = mean(scan.seen().map(|(_, cell)| cell.first.log));
    array::from_fn(|face| {
        let own = scan.seen().filter(|(at, _)| at / 9 == face).map(|(_, cell)| minus(cell.first.log, all));
        DUE_TO_LIGHT * mean(own).iter().sum::<f32>() / 3.0
    })
}

/// Sorts the stickers into six colours, and makes cubes of them in the ways that the pieces allow.
fn follow(scan: &Samples, start: Model, found: &mut Explanations) {
    let grouping = Fit::settled(scan, start, nine_of_each);
    let held = |scheme: &Order| {
        let arranged = grouping.reordered(scheme);
        arranged.reordered(&find_orientation(scan, &arranged.model).order)
    };
    let ways: Vec<Fit> = likely_schemes(&grouping.costs).iter().map(held).collect();
    if keep(&mut found.groupings, ways[0].clone()) {
        ways.into_iter().for_each(|way| _ = keep(&mut found.cubes, oriented_fit(scan, way.model)));
    }
}

/// The best cube near `model`, with the colours on the faces that its own fit puts them on.
fn oriented_fit(scan: &Samples, model: Model) -> Fit {
    let fit = Fit::cube(scan, model);
    match find_orientation(scan, &fit.model).order {
        IDENTITY => fit,
        order => Fit::cube(scan, fit.model.reordered(&order)),
    }
}

/// How the colours may lie towards each other, the likeliest first; never empty.
fn likely_schemes(costs: &ColourCosts) -> Vec<Order> {
    // One order stands for the 24 ways to hold its cube.
    let schemes = ORDERS.iter().filter(|order| order[0] == 0 && [2, 4, 5].iter().all(|&side| order[1] < order[side]));
    let bound = |order: &Order| lower_bound(&costs.map(|costs| order.map(|colour| costs[colour])));
    let mut schemes: Vec<(f32, Order)> = schemes.map(|order| (bound(order), *order)).collect();
    schemes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let close = schemes.iter().take(SCHEMES_FOLLOWED).filter(|(cost, _)| *cost <= schemes[0].0 + SCHEME_MARGIN);
    close.map(|&(_, order)| order).collect()
}
