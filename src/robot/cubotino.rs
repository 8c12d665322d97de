//! CUBOTino's form of the turntable: one hinged cover is gripper, camera arm and flipper.
//!
//! Along its way the cover is shut on the top two layers, open (rest), at the reading position
//! where its camera faces the cube, and far enough out for its lifter to tip the cube over.

use std::collections::BTreeMap;

use super::joint::is_square;
use super::mechanism::{Design, Stroke};
use super::turntable::{Table, flip};
use super::{Joint, JointSettings, RobotSettings, Step};
use crate::settings::Invalid;

const TABLE: usize = 0;
const COVER: usize = 1;

/// A stance is a place of the table, with the cover open or reading.
fn stance(place: usize, reading: bool) -> usize {
    2 * place + usize::from(reading)
}

pub(super) struct Cubotino {
    joints: [Joint; 2],
    table: Table,
}

impl Cubotino {
    pub fn new(robot: &RobotSettings, joints: &BTreeMap<String, JointSettings>) -> Result<Cubotino, Invalid> {
        let travel = robot.turntable_travel_deg.unwrap_or([-90.0, 90.0]);
        // Guessed angles: every build sets its own.
        let cover = [
            ("shut", -35.0),
            ("holding", -30.0),
            ("clear", -10.0),
            ("read", 25.0),
            ("lifter_clear", 35.0),
            ("tips", 65.0),
            ("out", 75.0),
        ];
        Ok(Cubotino {
            table: Table::new(TABLE, Some(travel))?,
            joints: [
                Joint::servo("turntable", travel, &[]).configured(joints)?,
                Joint::servo("cover", [-40.0, 80.0], &cover).configured(joints)?,
            ],
        })
    }

    fn cover(&self, position: &str) -> f64 {
        self.joints[COVER].position(position)
    }
}

impl Design for Cubotino {
    fn joints(&self) -> &[Joint] {
        &self.joints
    }

    fn stances(&self) -> usize {
        2 * self.table.places()
    }

    fn steps(&self, from: usize) -> Vec<Step> {
        let (place, reading) = (from / 2, from % 2 == 1);
        let cover_to = |position: &str| Stroke::to(COVER, self.cover(position));
        let end = |reading: bool| if reading { cover_to("read") } else { Stroke::to(COVER, 0.0) };
        let mut steps = vec![Step::new("cover", stance(place, !reading), Vec::new(), vec![end(!reading)])];
        steps.extend([false, true].map(|then| flip(stance(place, then), cover_to("out"), end(then))));
        for turn in self.table.turns(place) {
            steps.push(turn.spin(stance(turn.to, reading)));
            steps.extend([false, true].map(|then| turn.twist(stance(turn.to, then), cover_to("shut"), end(then))));
        }
        steps
    }

    fn has_view(&self, stance: usize) -> bool {
        stance % 2 == 1
    }

    fn settle(&self, at: &[f64]) -> (Vec<Stroke>, usize) {
        let (square_up, place) = self.table.square_up(at);
        let reading = at[COVER] > self.cover("read") / 2.0;
        let cover = Stroke::to(COVER, if reading { self.cover("read") } else { 0.0 });
        (if reading { vec![cover, square_up] } else { vec![square_up, cover] }, stance(place, reading))
    }

    fn collision(&self, at: &[f64]) -> Option<&'static str> {
        match at[COVER] {
            _ if is_square(at[TABLE]) => None,
            cover if cover > self.cover("lifter_clear") => {
                Some("the lifter would be up while the turntable is not square")
            }
            cover if cover > self.cover("holding") && cover < self.cover("clear") => {
                Some("the cover would be half shut on a cube that is not square")
            }
            _ => None,
        }
    }
}
