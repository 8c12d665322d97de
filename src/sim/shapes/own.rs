//! Simulates a builder's own mechanism, which has exactly the effects that its config describes.

use crate::cube::{Layer, Move};
use crate::sim::body::{Body, Parts, SQUARE_DEG, Shape, is_square};
use crate::sim::effects::Posture;

pub(super) const OWN: Shape = Shape { name: "own", measures: |_| None, follow };

fn apply(body: &mut Body, effect: impl Iterator<Item = Move>) {
    for turn in effect {
        body.twists += usize::from(matches!(turn.layer(), Layer::Face(_)));
        body.turn(Some(turn));
    }
}

fn follow(body: &mut Body, parts: &Parts) {
    let habits = parts.2;
    let angles = parts.1;
    let holds =
        |when: &Posture| when.iter().zip(angles).all(|(at, now)| at.is_none_or(|at| (at - now).abs() <= SQUARE_DEG));
    let fitting = |turning| habits.effects.iter().find(|habit| habit.turning == turning && holds(&habit.when));
    let mut square = true;
    for part in (0..angles.len()).filter(|&part| habits.effects.iter().any(|habit| habit.turning == Some(part))) {
        let quarters = body.quarters_made(part, angles[part]);
        let habit = fitting(Some(part));
        let astray = format!("the {} turned while the other joints were where no step has them", parts.0[part].name);
        body.forbid(habit.is_none() && !is_square(angles[part]), &astray);
        square &= is_square(angles[part]);
        for effect in habit.iter().map(|habit| &habit.effect).cycle().take(quarters.unsigned_abs() as usize) {
            match quarters > 0 {
                true => apply(body, effect.iter().copied()),
                false => apply(body, effect.iter().rev().map(|turn| turn.inverse())),
            }
        }
    }
    let reached = fitting(None);
    if let Some(habit) = reached.filter(|_| body.cocked) {
        apply(body, habit.effect.iter().copied());
    }
    body.cocked = reached.is_none();
    body.in_view = habits.views.iter().find(|(when, _)| square && holds(when)).map(|&(_, side)| side);
}
