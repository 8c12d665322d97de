//! CUBOTino's form of the turntable: one hinged cover is gripper, camera arm and flipper.
//!
//! Along its way the cover is shut on the top two layers, open (rest), at the reading position
//! where its camera faces the cube, and far enough out for its lifter to tip the cube over.
//! If the lifter is already up at the reading position, as on a built one, the table cannot spin there.

use super::design::Design;
use super::table::{TRAVEL, Table, flip};
use crate::cube::Face;
use crate::robot::collision::Condition::{Above, OffSquare};
use crate::robot::collision::{Collision, Condition};
use crate::robot::graph::{Graph, Stance, View};
use crate::robot::joint::{Joint, Role, UsualMotor};
use crate::robot::step::{Step, Stroke};
use crate::robot::trajectory::profile::Profile;
use crate::settings::{Invalid, Section};

pub(super) const DESIGN: Design = Design {
    name: "cubotino",
    keys: &[TRAVEL, FLIP_STROKE],
    steps: &["cover", "flip", "spin90", "spin180", "twist90", "twist180"],
    tables: &[],
    build,
};

/// The least time of each stroke of a flip, which the cube needs to fall.
const FLIP_STROKE: &str = "flip_stroke_ms";

const TABLE: usize = 0;
const COVER: usize = 1;

/// Guessed angles: every build sets its own.
const COVER_DEG: [(&str, f64); 7] = [
    ("shut", -35.0),
    ("holding", -30.0),
    ("clear", -10.0),
    ("read", 25.0),
    ("lifter_clear", 35.0),
    ("tips", 65.0),
    ("out", 75.0),
];

/// A stance is a place of the table, with the cover open or reading.
fn number(place: usize, reading: bool) -> usize {
    2 * place + usize::from(reading)
}

fn build(_: &Section, robot: &Section, changes: &Section) -> Result<Graph, Invalid> {
    let travel = robot.get(TRAVEL)?.unwrap_or([-90.0, 90.0]);
    let table = Table::new(TABLE, Some(travel))?;
    let on_pwm = |pin, axis| UsualMotor { driver: "pwm", axis, pin: Some(pin) };
    let turntable = Joint::new("turntable", Role::Turntable, on_pwm(18, Some('X'))).within(travel, &[]);
    let cover = Joint::new("cover", Role::Cover, on_pwm(19, None)).within([-40.0, 80.0], &COVER_DEG);
    let turntable = turntable.configured(changes)?;
    let cover = Joint { zero: "open", ..cover }.configured_with(changes, &["read", "eased"])?;
    for (name, [after, before]) in [("read", ["open", "tips"]), ("eased", ["shut", "holding"])] {
        let key = changes.key(&format!("cover.positions_deg.{name}"));
        cover
            .named(name)
            .map_or(Ok(()), |at| Invalid::unless_within(&key, at, cover.position(after), cover.position(before)))?;
    }
    // Backing off a little from shut takes the load off the layers.
    let hold: Vec<Stroke> =
        ["shut", "eased"].iter().filter_map(|name| Some(Stroke::to(COVER, cover.named(name)?))).collect();
    let spins_reading = cover.position("read") < cover.position("lifter_clear");

    let cover_deg = |reading: bool| if reading { cover.position("read") } else { 0.0 };
    let end = |reading: bool| Stroke::to(COVER, cover_deg(reading));
    let least_ms = robot.number(FLIP_STROKE, 0.0, [0.0, 2_000.0])?;
    let out_deg = cover.position("out");
    let flipping = |reading: bool, stroke: Stroke| {
        let moving_s = Profile::new([(&cover, out_deg - cover_deg(reading))], 1.0, [0.0; 2])
            .map_or(0.0, |profile| profile.seconds());
        Stroke { wait_ms: (least_ms - 1e3 * moving_s - cover.settle_ms).max(0.0), ..stroke }
    };
    let stance = |(place, angle): (usize, f64), reading: bool| {
        let mut steps = vec![Step::new("cover", number(place, !reading), Vec::new(), vec![end(!reading)])];
        steps.extend([false, true].map(|then| {
            flip(number(place, then), flipping(reading, Stroke::to(COVER, out_deg)), flipping(then, end(then)))
        }));
        for turn in table.turns(place) {
            steps.extend((spins_reading || !reading).then(|| turn.spin(number(turn.to, reading))));
            steps.extend([false, true].map(|then| turn.twist(number(turn.to, then), &hold, end(then))));
        }
        let views = Vec::from_iter(reading.then(|| View::facing(Face::U)));
        Stance { at: vec![angle, cover_deg(reading)], steps, views }
    };
    let stances = table.places().flat_map(|place| [stance(place, false), stance(place, true)]).collect();

    let lifter_up = Above(COVER, cover.position("lifter_clear"));
    let skewed = OffSquare(vec![TABLE]);
    let half_shut = Condition::between(COVER, cover.position("holding"), cover.position("clear"));
    let collisions = vec![
        Collision::new("the lifter would be up while the turntable is not square", [lifter_up, skewed.clone()]),
        Collision::new("the cover would be half shut on a cube that is not square", [half_shut, skewed]),
    ];
    Ok(Graph { joints: vec![turntable, cover], stances, collisions, pairs: Vec::new(), corner_cut_deg: 0.0 })
}
