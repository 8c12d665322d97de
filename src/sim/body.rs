//! What the parts do to the cube and to each other, as their angles change a little at a time.

use super::{Blueprint, Shape};
use crate::cube::{Face, Layer, Move, Stickers};

const SQUARE_DEG: f64 = 3.0;
/// How far two wrists that carry the cube may be out of step before they wring it.
const WRING_DEG: f64 = 15.0;

pub(crate) struct Body {
    /// As it lies; `None` when the holder is empty.
    pub cube: Option<Stickers>,
    /// What the camera sees in place of `cube`, until the first twist.
    pub smudged: Option<Stickers>,
    pub collisions: Vec<String>,
    /// Quarter turns of a layer so far.
    pub twists: usize,
    /// The cube will stay as it lies during the next flip or carry.
    pub slip_next: bool,
    /// For each part, the quarter turn that it is nearest to.
    quarters: Vec<i32>,
    /// The flipper has been down since it last tipped the cube.
    cocked: bool,
    /// What the camera has a clear view of.
    pub in_view: Option<Face>,
}

/// The parts and their angles.
struct Parts<'a>(&'a Blueprint, &'a [f64]);

impl Parts<'_> {
    fn index(&self, name: [&str; 2]) -> usize {
        let named = |part: &super::Part| part.name.strip_prefix(name[0]) == Some(name[1]);
        self.0.parts.iter().position(named).expect("the shape has this part")
    }

    /// How far a part is past one of its marks.
    fn past(&self, name: [&str; 2], mark: &str) -> f64 {
        let index = self.index(name);
        self.1[index] - self.0.parts[index].marks_deg[mark]
    }
}

fn is_square(angle: f64) -> bool {
    (angle + SQUARE_DEG).rem_euclid(90.0) <= 2.0 * SQUARE_DEG
}

/// How far a jaw, gripper or cover is on the cube.
#[derive(Clone, Copy, PartialEq)]
enum Grip {
    Clear,
    Half,
    Holding,
}

impl Grip {
    fn new(clear: bool, holding: bool) -> Grip {
        match (clear, holding) {
            (true, _) => Grip::Clear,
            (_, true) => Grip::Holding,
            _ => Grip::Half,
        }
    }
}

struct Arm {
    side: Face,
    wrist: usize,
    grip: Grip,
}

impl Body {
    pub(super) fn new(parts: usize) -> Body {
        let (cube, quarters) = (Some(Stickers::SOLVED), vec![0; parts]);
        Body {
            cube,
            smudged: None,
            collisions: Vec::new(),
            twists: 0,
            slip_next: false,
            quarters,
            cocked: true,
            in_view: None,
        }
    }

    /// Makes the camera see six stickers in a wrong colour.
    pub fn smudge(&mut self) {
        self.smudged = self.cube.map(|mut seen| {
            [0, 9, 11, 18, 29, 36].into_iter().for_each(|at| seen.0[at] = Face::ALL[(seen.0[at].index() + 1) % 6]);
            seen
        });
    }

    /// After a person has set the parts by hand.
    pub(super) fn forget_angles(&mut self) {
        self.quarters.fill(0);
    }

    pub(super) fn forbid(&mut self, happened: bool, what: &str) {
        if happened && !self.collisions.iter().any(|known| known == what) {
            self.collisions.push(what.to_owned());
        }
    }

    pub(super) fn follow(&mut self, blueprint: &Blueprint, angles: &[f64]) {
        for (part, angle) in blueprint.parts.iter().zip(angles) {
            if part.travel_deg.is_some_and(|[least, most]| !(least..=most).contains(angle)) {
                self.forbid(true, &format!("the {} ran into its end stop", part.name));
            }
        }
        let parts = Parts(blueprint, angles);
        match blueprint.shape {
            Shape::Turntable => {
                let (gripper, flipper) =
                    (|mark| parts.past(["gripper", ""], mark), |mark| parts.past(["flipper", ""], mark));
                let grip = Grip::new(gripper("clear") <= 0.0, gripper("holding") >= 0.0);
                let square = self.table(&parts, grip, flipper("clear") > 0.0, flipper("tips") >= 0.0);
                self.in_view = (square && grip == Grip::Clear && flipper("clear") <= 0.0).then_some(Face::U);
            }
            Shape::Cubotino => {
                let cover = |mark| parts.past(["cover", ""], mark);
                let grip = Grip::new(cover("clear") >= 0.0, cover("holding") <= 0.0);
                let square = self.table(&parts, grip, cover("lifter_clear") > 0.0, cover("tips") >= 0.0);
                self.in_view = (square && cover("read").abs() <= SQUARE_DEG).then_some(Face::U);
            }
            Shape::TwoGrippers => self.arms(&parts, &[("down", Face::D), ("back", Face::B)], Face::U),
            Shape::FourGrippers => {
                self.arms(
                    &parts,
                    &[("up", Face::U), ("down", Face::D), ("right", Face::R), ("left", Face::L)],
                    Face::F,
                );
            }
        }
    }

    fn turn(&mut self, turn: Option<Move>) {
        self.cube = self.cube.map(|cube| cube.after(turn.as_slice()));
        let twists = turn.is_some_and(|turn| matches!(turn.layer(), Layer::Face(_)));
        self.smudged = self.smudged.filter(|_| !twists).map(|seen| seen.after(turn.as_slice()));
    }

    /// The quarter turns that a part has made since it was last asked.
    fn quarters_made(&mut self, part: usize, angle: f64) -> i32 {
        let now = (angle / 90.0).round() as i32;
        now - std::mem::replace(&mut self.quarters[part], now)
    }

    /// Says whether the table is square.
    fn table(&mut self, parts: &Parts, grip: Grip, flipper_up: bool, flipper_tips: bool) -> bool {
        let table = parts.index(["turntable", ""]);
        let square = is_square(parts.1[table]);
        self.forbid(flipper_up && !square, "the flipper hit the turntable");
        self.forbid(flipper_up && grip != Grip::Clear, "the flipper hit the gripper");
        self.forbid(grip == Grip::Half && !square && self.cube.is_some(), "the gripper caught a corner of the cube");
        let quarters = self.quarters_made(table, parts.1[table]);
        if grip == Grip::Holding {
            self.twists += quarters.unsigned_abs() as usize;
            self.turn(Move::new(Layer::Face(Face::D), -quarters));
        } else if quarters != 0 {
            self.turn(Move::new(Layer::Y, quarters));
        }
        if flipper_tips && std::mem::take(&mut self.cocked) && !std::mem::take(&mut self.slip_next) {
            self.turn(Move::new(Layer::X, -1));
        }
        self.cocked |= !flipper_up;
        square
    }

    fn arms(&mut self, parts: &Parts, names: &[(&str, Face)], camera: Face) {
        let arm = |&(name, side): &(&str, Face)| {
            let jaw = |mark| parts.past([name, "_jaw"], mark);
            Arm {
                side,
                wrist: parts.index([name, "_wrist"]),
                grip: Grip::new(jaw("clear") >= 0.0, jaw("holding") <= 0.0),
            }
        };
        let arms: Vec<Arm> = names.iter().map(arm).collect();
        let angle = |arm: &Arm| parts.1[arm.wrist];
        let all = |arms: &[Arm], grip: Grip| arms.iter().all(|arm| arm.grip == grip);
        let (first, second) = arms.split_at(arms.len() / 2);
        self.forbid(!all(first, Grip::Holding) && !all(second, Grip::Holding), "the cube was dropped");
        let turned = |arms: &[Arm]| arms.iter().any(|arm| angle(arm).abs() > SQUARE_DEG);
        self.forbid(turned(first) && turned(second), "two wrists hit each other");
        let skewed = arms.iter().any(|arm| arm.grip != Grip::Clear && !is_square(angle(arm)));
        self.forbid(skewed && arms.iter().any(|arm| arm.grip == Grip::Half), "a jaw caught a corner of the cube");
        for (own, others) in [(first, second), (second, first)] {
            for (at, arm) in own.iter().enumerate() {
                let quarters = self.quarters_made(arm.wrist, angle(arm));
                if arm.grip != Grip::Holding {
                    continue;
                }
                if all(others, Grip::Holding) {
                    self.twists += quarters.unsigned_abs() as usize;
                    self.turn(Move::new(Layer::Face(arm.side), quarters));
                    continue;
                }
                let out_of_step = (angle(arm) + angle(&own[0]) + WRING_DEG).rem_euclid(90.0) > 2.0 * WRING_DEG;
                self.forbid(at > 0 && out_of_step, "two wrists wrung the cube");
                self.forbid(quarters != 0 && !all(others, Grip::Clear), "a wrist turned the cube against a jaw");
                if at == 0 && quarters != 0 && !std::mem::take(&mut self.slip_next) {
                    self.turn(Move::rotation(arm.side, quarters));
                }
            }
        }
        let in_the_way =
            |arm: &Arm| arm.side != camera.opposite() && arm.grip != Grip::Clear && angle(arm).abs() > SQUARE_DEG;
        self.in_view = (!skewed && !arms.iter().any(in_the_way)).then_some(camera);
    }
}
