//! Builds whole solutions by CFOP and by the beginner's method. Each stage is made of one or more lessons.

use super::algorithms::{BEGINNER, CFOP};
use super::position::{Lesson, Position};
use crate::cube::Cube;
use crate::solve::methods::{Options, Stage, length};

/// Always seven stages. Each has its first set-up apart, and a case if one algorithm does it all.
pub(in crate::solve) fn beginner(cube: &Cube, options: &Options) -> Vec<Stage> {
    let mut position = Position::new(&BEGINNER, cube, options);
    (0..BEGINNER.goals.len()).map(|stage| whole_stage(&mut position, stage)).collect()
}

/// The cross, one stage for each open pair, OLL and PLL.
pub(in crate::solve) fn cfop(cube: &Cube, options: &Options) -> Vec<Stage> {
    let mut position = Position::new(&CFOP, cube, options);
    let cross = whole_stage(&mut position, 0);
    [vec![cross], after_cross(position)].concat()
}

/// Tries every order of the pairs that is allowed, and keeps the one with the shortest whole solution.
fn after_cross(mut position: Position) -> Vec<Stage> {
    let f2l = &CFOP.goals[1];
    let starting_with = |slot: usize| {
        let mut ahead = Position { order: vec![slot], ..position.clone() };
        let pair = one_pair(&mut ahead, slot);
        [vec![pair], after_cross(Position { order: position.order.clone(), ..ahead })].concat()
    };
    let total = |stages: &Vec<Stage>| stages.iter().map(|stage| length(&stage.moves())).sum::<usize>();
    let best = position.wanted_slots(f2l, &position.cube).map(starting_with).min_by_key(total);
    best.unwrap_or_else(|| vec![whole_stage(&mut position, 2), whole_stage(&mut position, 3)])
}

/// Fills `slot`. Freeing its pieces from other slots is part of the set-up.
fn one_pair(position: &mut Position, slot: usize) -> Stage {
    let f2l = &CFOP.goals[1];
    let mut stage = Stage::empty(f2l.name);
    for lesson in lessons_while(position, |position| f2l.is_open(&position.cube, slot)) {
        stage.setup = [stage.moves(), lesson.setup].concat();
        stage.algorithm = lesson.algorithm;
        stage.case = lesson.source.map(|source| source.case);
    }
    stage
}

fn whole_stage(position: &mut Position, index: usize) -> Stage {
    let goal = &position.layer_method.goals[index];
    let mut stage = Stage::empty(goal.name);
    for (count, lesson) in lessons_while(position, |position| !goal.holds(&position.cube)).into_iter().enumerate() {
        if count == 0 {
            stage.case = lesson.source.map(|source| source.case);
            stage.setup = lesson.setup;
            stage.algorithm = lesson.algorithm;
        } else if lesson.source.is_none() {
            stage.finish = lesson.moves();
        } else {
            stage.case = None;
            stage.algorithm.extend(lesson.moves());
        }
    }
    stage
}

fn lessons_while(position: &mut Position, unfinished: impl Fn(&Position) -> bool) -> Vec<Lesson> {
    let mut lessons = Vec::new();
    while unfinished(position) {
        let lesson = position.lesson().expect("the tables cover every case");
        position.make(&lesson.moves());
        lessons.push(lesson);
    }
    lessons
}
