//! Tracks a cube that somebody is solving by a layer method, and finds the next lesson for it.
//!
//! Every lesson raises the cube's [`Progress`], which has a top, so lessons end in a solved cube.

use std::cmp::Reverse;
use std::sync::LazyLock;

use super::algorithms::{Algorithm, LayerMethod, effect};
use super::goals::{FRAMES, Goal, Technique, top_turns};
use crate::cube::{Cube, Face, FaceMove, Move, Orientation, inverse};
use crate::solve::methods::subgoal::{Subgoal, pack};
use crate::solve::methods::{Options, Pair, length};

/// Edges 4 to 7 make the cross.
pub(in crate::solve) static CROSS: LazyLock<Subgoal> =
    LazyLock::new(|| Subgoal::new(FaceMove::ALL.to_vec(), [|cube| two_edges(cube, 4), |cube| two_edges(cube, 6)]));

/// Where the edges `first` and `first + 1` are, and which way up.
fn two_edges(cube: &Cube, first: u8) -> u64 {
    let mark = |(&edge, &flip): (&u8, &u8)| if edge / 2 == first / 2 { 1 + edge % 2 * 2 + flip } else { 0 };
    pack(cube.edges.iter().zip(&cube.flips).map(mark))
}

#[derive(Clone)]
pub(in crate::solve) struct Position {
    pub layer_method: &'static LayerMethod,
    /// With its faces so named that the cross belongs on D. Turning it in the hands changes only `held`.
    pub cube: Cube,
    pub held: Orientation,
    /// The F2L slots to fill first, in this order.
    pub order: Vec<usize>,
}

/// How far a cube has come: the stages that it has passed, and then how much of the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::solve) struct Progress {
    pub stage: usize,
    within: [i32; 3],
}

/// One set-up and one algorithm.
pub(in crate::solve) struct Lesson {
    pub stage: usize,
    pub frame: usize,
    /// `None` for the shortest cross, and for a last turn of U.
    pub source: Option<&'static Algorithm>,
    pub setup: Vec<Move>,
    pub algorithm: Vec<Move>,
    /// The cube afterwards.
    pub result: Cube,
}

impl Lesson {
    pub fn moves(&self) -> Vec<Move> {
        [&self.setup[..], &self.algorithm].concat()
    }
}

impl Position {
    pub fn new(layer_method: &'static LayerMethod, cube: &Cube, options: &Options) -> Position {
        let to_cross_down = Vec::from_iter(match options.cross {
            Face::D => None,
            Face::U => Move::rotation(Face::F, 2),
            Face::R => Move::rotation(Face::F, 1),
            Face::L => Move::rotation(Face::F, -1),
            Face::B => Move::rotation(Face::R, 1),
            Face::F => Move::rotation(Face::R, -1),
        });
        let (held, _) = Orientation::HOME.after_all(&inverse(&to_cross_down));
        let mut position = Position { layer_method, cube: cube.after(&to_cross_down), held, order: Vec::new() };
        position.order =
            options.pairs.iter().filter_map(|&pair| (0..4).find(|&slot| position.pair(slot) == pair)).collect();
        position
    }

    /// The pair of `slot`, by the sides on which its centres now lie.
    pub fn pair(&self, slot: usize) -> Pair {
        Pair::new([Face::F, Face::R].map(|side| self.held.side_of(FRAMES[slot].face_at(side))))
    }

    pub fn make(&mut self, moves: &[Move]) {
        let (held, effect) = effect(self.held, moves);
        self.held = held;
        self.cube = self.cube.then(&effect);
    }

    pub fn progress(&self, cube: &Cube) -> Progress {
        let goals = self.layer_method.goals;
        let Some(stage) = goals.iter().position(|goal| !goal.holds(cube)) else {
            return Progress { stage: goals.len(), within: [0; 3] };
        };
        let goal = &goals[stage];
        if goal.technique != Technique::Slots {
            return Progress { stage, within: [i32::from(goal.nearly_holds(cube)), 0, 0] };
        }
        let filled = (0..4).filter(|&slot| !goal.is_open(cube, slot)).count() as i32;
        let stuck = self.wanted_slots(goal, cube).map(|slot| goal.stuck(cube, slot)).min().unwrap_or(0) as i32;
        // Freeing the pair that was asked for counts for more than solving another.
        let within = match self.first_open_choice(goal, cube) {
            Some(rank) => [rank as i32, -stuck, filled],
            None => [self.order.len() as i32, filled, -stuck],
        };
        Progress { stage, within }
    }

    /// The place in `order` of the first pair there that is open.
    pub fn first_open_choice(&self, goal: &Goal, cube: &Cube) -> Option<usize> {
        self.order.iter().position(|&slot| goal.has_pairs() && goal.is_open(cube, slot))
    }

    /// The slots that may be filled next: the chosen one, or else all that are open.
    pub fn wanted_slots(&self, goal: &Goal, cube: &Cube) -> impl Iterator<Item = usize> {
        let chosen = self.first_open_choice(goal, cube).map(|rank| self.order[rank]);
        (0..4).filter(move |&slot| chosen.map_or_else(|| goal.is_open(cube, slot), |chosen| slot == chosen))
    }

    /// Orders lessons, best first: by how far they get, then by turns, then by rotations.
    pub fn rank(&self, lesson: &Lesson) -> (Reverse<Progress>, usize, usize) {
        let moves = lesson.moves();
        let rotations = moves.iter().filter(|turn| turn.is_rotation()).count();
        (Reverse(self.progress(&lesson.result)), length(&moves), rotations)
    }

    /// The method's next lesson; `None` for a solved cube.
    pub fn lesson(&self) -> Option<Lesson> {
        let stage = self.progress(&self.cube).stage;
        let goal = self.layer_method.goals.get(stage)?;
        let nearest = (0..4).min_by_key(|&frame| self.held.rotations_to(FRAMES[frame]).len())?;
        let mut lessons = Vec::new();
        match goal.technique {
            Technique::Search => lessons.push(self.plain(stage, nearest, CROSS.solve(self.cube))),
            Technique::TopTurned if goal.nearly_holds(&self.cube) => {
                let (turn, _) = top_turns(self.cube).find(|(_, cube)| goal.holds(cube))?;
                lessons.push(self.plain(stage, nearest, turn.into_iter().collect()));
            }
            Technique::TopTurned => {
                lessons.extend(self.matching_lessons(stage, nearest, false, |cube| goal.nearly_holds(cube)))
            }
            Technique::CubeTurned => {
                lessons.extend(
                    (0..4).flat_map(|frame| self.matching_lessons(stage, frame, false, |cube| goal.holds(cube))),
                );
            }
            Technique::Slots => {
                for slot in self.wanted_slots(goal, &self.cube) {
                    lessons.extend(self.matching_lessons(stage, slot, false, |cube| !goal.is_open(cube, slot)));
                }
                if lessons.is_empty() {
                    let now = self.progress(&self.cube);
                    let helps = |cube: &Cube| self.progress(cube) > now;
                    lessons.extend((0..4).flat_map(|frame| self.matching_lessons(stage, frame, true, helps)));
                }
            }
        }
        lessons.into_iter().min_by_key(|lesson| self.rank(lesson))
    }

    /// The lessons of `stage` in `frame` whose result `works`. This is how cases are recognised.
    fn matching_lessons(&self, stage: usize, frame: usize, frees: bool, works: impl Fn(&Cube) -> bool) -> Vec<Lesson> {
        let setups = if self.layer_method.goals[stage].technique == Technique::CubeTurned { 1 } else { 4 };
        let mut lessons = Vec::new();
        for (turn, cube) in top_turns(self.cube).take(setups) {
            for source in self.layer_method.algorithms_for(stage, frees) {
                let result = cube.then(&source.effects[frame]);
                if works(&result) {
                    let mut setup = self.held.rotations_to(FRAMES[frame]);
                    setup.extend(turn.map(Move::from));
                    let algorithm = source.moves.clone();
                    lessons.push(Lesson { stage, frame, source: Some(source), setup, algorithm, result });
                }
            }
        }
        lessons
    }

    /// A lesson that is not from the table: `turns` of the cube's own faces, as made in `frame`.
    fn plain(&self, stage: usize, frame: usize, turns: Vec<FaceMove>) -> Lesson {
        let held = FRAMES[frame];
        let algorithm = turns.iter().map(|turn| turn.on(held.side_of(turn.face())).into()).collect();
        let result = turns.iter().fold(self.cube, |cube, &turn| cube.turned(turn));
        Lesson { stage, frame, source: None, setup: self.held.rotations_to(held), algorithm, result }
    }
}
