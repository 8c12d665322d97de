//! The next thing that a learner should do with a cube, with all that a tutor needs to show it.
//!
//! Following hints ends in a solved cube, whether each is made whole or asked for anew after every
//! move. Stickers are numbered 0 to 53 in Kociemba's order, on the cube as it is held now.

use schemars::JsonSchema;
use serde::{Serialize, Serializer};

use super::algorithms::{Algorithm, BEGINNER, CFOP};
use super::goals::{Goal, Pieces, Technique, places_of, solved};
use super::narrate::{Purpose, purposes};
use super::picture::{Diagram, diagram, goal_mask, mask, stickers_of};
use super::position::{Lesson, Position};
use super::resume::{Advice, advise};
use crate::cube::{Cube, Move, spell};
use crate::solve::methods::{Method, Options, Pair};

/// In JSON, moves are Singmaster text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct Hint {
    pub method: Method,
    /// The names of all the method's stages, in order.
    pub stages: Vec<&'static str>,
    /// The last stage that is done; `None` before the cross.
    pub reached: Option<&'static str>,
    /// The stage that the moves belong to; `None` for a solved cube.
    pub next: Option<&'static str>,
    /// `None` for CFOP's cross, for a last turn of U, and for an ending that several cases share.
    pub case: Option<&'static str>,
    /// Whether `algorithm` is only the end of one. The stages before it then count as reached,
    /// though it has their pieces out of place for the moment.
    pub partway: bool,
    #[serde(serialize_with = "spelled")]
    #[schemars(with = "String")]
    pub setup: Vec<Move>,
    #[serde(serialize_with = "spelled")]
    #[schemars(with = "String")]
    pub algorithm: Vec<Move>,
    /// Why the algorithm is the one to make.
    pub why: String,
    /// What each move is for: those of the set-up, then those of the algorithm.
    pub reasons: Vec<String>,
    /// The same as codes.
    pub purposes: Vec<Purpose>,
    /// The first case that has the same `why`, by which a translation of that can be found.
    pub family: Option<&'static str>,
    /// The stickers of the pieces that the moves are about.
    pub subject: Vec<usize>,
    /// For each sticker, whether it is a centre or on a solved piece.
    pub solved: Vec<bool>,
    /// For each sticker of a solved cube, whether the stage's goal includes it.
    pub goal: Vec<bool>,
    pub diagram: Option<Diagram>,
    /// During F2L, the pairs that are still open.
    pub pairs: Vec<OpenPair>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub(crate) struct OpenPair {
    /// What to put in [`Options::pairs`] to choose it.
    #[schemars(with = "String")]
    pub name: Pair,
    /// Where its corner and its edge are now.
    pub stickers: Vec<usize>,
    /// Whether the hint is about this pair.
    pub chosen: bool,
}

fn spelled<S: Serializer>(moves: &[Move], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&spell(moves))
}

impl Hint {
    pub fn moves(&self) -> Vec<Move> {
        [&self.setup[..], &self.algorithm].concat()
    }
}

/// The hint for `cube`. Only CFOP and the beginner's method can be followed by eye, so any other
/// `method` gets CFOP's hint, which says so.
pub(crate) fn hint(method: Method, cube: &Cube, options: &Options) -> Hint {
    hint_by(advise, method, cube, options)
}

/// For a learner who follows each hint to its end: it is always a whole case of the method, and never the end of one.
pub(crate) fn whole_hint(method: Method, cube: &Cube, options: &Options) -> Hint {
    let whole = |position: &Position| Some(Advice { lesson: position.lesson()?, is_partway: false, is_shared: false });
    hint_by(whole, method, cube, options)
}

fn hint_by(advise: fn(&Position) -> Option<Advice>, method: Method, cube: &Cube, options: &Options) -> Hint {
    let (method, layer_method) = if method == Method::Beginner { (method, &*BEGINNER) } else { (Method::Cfop, &*CFOP) };
    let position = Position::new(layer_method, cube, options);
    let stages: Vec<&str> = layer_method.goals.iter().map(|goal| goal.name).collect();
    let finished = Hint {
        method,
        reached: stages.last().copied(),
        stages,
        next: None,
        case: None,
        partway: false,
        setup: Vec::new(),
        algorithm: Vec::new(),
        why: "The cube is solved.".to_owned(),
        reasons: Vec::new(),
        purposes: Vec::new(),
        family: None,
        subject: Vec::new(),
        solved: mask(&stickers_of(solved(&position.cube), None, position.held)),
        goal: vec![true; 54],
        diagram: None,
        pairs: Vec::new(),
    };
    let Some(advice) = advise(&position) else { return finished };
    let lesson = &advice.lesson;
    let goal = &layer_method.goals[advice.lesson.stage];
    let subject = subject(&position, lesson, goal);
    let purposes = purposes(&position, lesson, subject);
    let family = |source: &Algorithm| layer_method.algorithms.iter().find(|other| other.why == source.why);
    Hint {
        reached: layer_method.goals[..lesson.stage].last().map(|goal| goal.name),
        next: Some(goal.name),
        case: lesson.source.filter(|_| !advice.is_shared).map(|source| source.case),
        partway: advice.is_partway,
        setup: lesson.setup.clone(),
        algorithm: lesson.algorithm.clone(),
        why: why(&advice, goal),
        reasons: purposes.iter().map(|purpose| purpose.sentence(subject)).collect(),
        purposes,
        family: lesson.source.filter(|_| !advice.is_shared).and_then(family).map(|first| first.case),
        subject: stickers_of(places_of(&position.cube, subject), None, position.held),
        goal: goal_mask(goal, position.held),
        diagram: (!advice.is_shared).then(|| diagram(&position, lesson, subject)),
        pairs: if goal.has_pairs() { open_pairs(&position, lesson, goal, subject) } else { Vec::new() },
        ..finished
    }
}

/// The pieces that `lesson` is about. Those that it frees belong to another slot than it opens.
fn subject(position: &Position, lesson: &Lesson, goal: &Goal) -> Pieces {
    if goal.technique != Technique::Slots {
        return goal.subject;
    }
    let wanted =
        position.wanted_slots(goal, &lesson.result).filter(|_| lesson.source.is_some_and(|source| source.frees));
    goal.slot(wanted.min_by_key(|&slot| goal.stuck(&lesson.result, slot)).unwrap_or(lesson.frame))
}

fn why(advice: &Advice, goal: &Goal) -> String {
    match advice.lesson.source {
        Some(_) if advice.is_shared => "Only the end of an algorithm is needed from here.".to_owned(),
        Some(source) if advice.is_partway => {
            format!("Only the end of the algorithm is needed from here. {}", source.why)
        }
        Some(source) => source.why.to_owned(),
        None if goal.technique == Technique::Search => {
            "The cross comes first, because all else is built on it. This is a shortest way to put its four edges \
             under their centres."
                .to_owned()
        }
        None => "The pieces are in the right order, and one turn of the top matches them to the centres.".to_owned(),
    }
}

fn open_pairs(position: &Position, lesson: &Lesson, goal: &Goal, subject: Pieces) -> Vec<OpenPair> {
    // A pair that an algorithm has only moved aside is not open.
    let is_open = |&slot: &usize| {
        goal.slot(slot) == subject || goal.is_open(&lesson.result, slot) || {
            goal.is_open(&position.cube, slot) && position.layer_method.goals[0].holds(&position.cube)
        }
    };
    let pair = |slot| OpenPair {
        name: position.pair(slot),
        stickers: stickers_of(places_of(&position.cube, goal.slot(slot)), None, position.held),
        chosen: goal.slot(slot) == subject,
    };
    (0..4).filter(is_open).map(pair).collect()
}
