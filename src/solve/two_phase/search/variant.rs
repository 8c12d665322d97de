//! The six variants in which one cube is searched: along each axis, both as it is and as its inverse.
//!
//! Each has other phase 1 solutions, so together they give six times the cheap candidates.

use std::array;

use crate::cube::Cube;
use crate::solve::two_phase::coords::coset::Actions;
use crate::solve::two_phase::coords::perm::Perm;
use crate::solve::two_phase::coords::symmetry::Symmetry;
use crate::solve::two_phase::coords::turns::{TURNS, Turn, inverse, undo};
use crate::solve::two_phase::cost::model::{Context, Model, Ticks};
use crate::solve::two_phase::cost::price::{Order, Pricer, Start};

pub(in crate::solve) struct Variant {
    cube: Cube,
    /// Takes the coset of a tail to that of the tail and then the cube.
    pub then_cube: Box<Actions<1>>,
    pub perm: Perm,
    /// What each turn costs beyond the model as the first of a sequence, because the robot starts
    /// where it is; and as the last, which for the inverse cube is the same thing.
    pub opening: [Ticks; TURNS],
    pub ending: [Ticks; TURNS],
    /// What to expect for the ending while there is no tail, and so no last turn yet.
    pub unknown_ending: Ticks,
    symmetry: &'static Symmetry,
    inverted: bool,
}

impl Variant {
    /// The distinct variants of `cube`; a symmetric cube has fewer than six.
    pub fn all(cube: &Cube, start: Start, pricer: &Pricer, model: &Model) -> Vec<Variant> {
        let approach: [Ticks; TURNS] = array::from_fn(|turn| {
            let ticks = (pricer.price(start, &[turn], Order::Free) / model.tick) as Ticks;
            (ticks - Ticks::from(model.row(Context::START).cost[turn])).clamp(0, 3 * model.typical)
        });
        let mut variants: Vec<Variant> = Vec::new();
        for (axis, inverted) in [false, true].into_iter().flat_map(|inverted| [0, 1, 2].map(|axis| (axis, inverted))) {
            // The axis of a face that cannot be turned is never set upright.
            let Some(symmetry) = model.rotations().find(|symmetry| symmetry.axis() == axis) else { continue };
            let cube = symmetry.cube(&if inverted { cube.inverse() } else { *cube });
            let first =
                array::from_fn(|turn| approach[symmetry.turn_back(if inverted { inverse(turn) } else { turn })]);
            let (opening, ending) = if inverted { ([0; TURNS], first) } else { (first, [0; TURNS]) };
            if !variants
                .iter()
                .any(|variant| (variant.cube, variant.opening, variant.ending) == (cube, opening, ending))
            {
                // Half the mean, since a tail's own cost is taken at its least too.
                let possible = model.row(Context::START).possible;
                let unknown_ending = possible.iter().map(|turn| ending[turn]).sum::<Ticks>() / (2 * TURNS as Ticks);
                variants.push(Variant {
                    unknown_ending,
                    then_cube: Actions::then(&cube),
                    cube,
                    perm: Perm::of(&cube),
                    opening,
                    ending,
                    symmetry,
                    inverted,
                });
            }
        }
        variants
    }

    /// The solution of the real cube that `turns` is for this variant.
    pub fn real_turns(&self, turns: &[Turn]) -> Vec<Turn> {
        let turns: Vec<Turn> = turns.iter().map(|&turn| self.symmetry.turn_back(turn)).collect();
        if self.inverted { undo(&turns) } else { turns }
    }
}
