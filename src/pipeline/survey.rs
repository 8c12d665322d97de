//! Finds how the camera is mounted and which way the turntable runs, by trying every possibility
//! on one set of pictures: nearly always, only the true one makes them a cube.

use toml_edit::DocumentMut;

use super::run::{Halt, Run};
use crate::cube::{Face, Layer, Move, Orientation, parse_moves};
use crate::failure::Failure;
use crate::hardware::lock;
use crate::robot::{Ending, Pose, Wanted};
use crate::settings;
use crate::vision::{self, Calibration, Picture, Sighting};

/// Enough to leave a solved cube with no symmetry.
const SHUFFLE: &str = "D F R2 U' L B";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mounting {
    /// The calibration's `picture.rotation`.
    pub rotation_deg: i64,
    /// The calibration's `picture.mirror`.
    pub mirror: bool,
    /// The turntable runs against what the config says.
    pub table_reversed: bool,
}

impl Mounting {
    pub fn write_into(&self, calibration: &mut DocumentMut) {
        settings::set(calibration, "picture.rotation", self.rotation_deg);
        settings::set(calibration, "picture.mirror", self.mirror);
    }
}

/// A picture, and the pose in which it was taken if the turntable runs as configured, and if not.
struct Exhibit {
    picture: Picture,
    poses: [Pose; 2],
}

impl Run<'_> {
    /// The mountings that fit. Of a turntable and a mirror that are both the wrong way round the
    /// camera can tell nothing, so with `table_in_doubt` there are two, which differ in just that.
    pub fn survey(mut self, table_in_doubt: bool) -> Result<Vec<Mounting>, Halt> {
        self.prepare()?;
        let mut fitting = self.try_mountings(table_in_doubt)?;
        let settled = |fitting: &[Mounting]| match fitting {
            [first, second] => first.table_reversed != second.table_reversed,
            others => others.len() == 1,
        };
        if fitting.len() > 1 && !settled(&fitting) {
            self.decide("the cube looks alike in several ways, so it gets a few twists".to_owned());
            self.execute(&Orientation::HOME.after_all(&parse_moves(SHUFFLE)?).1, Ending::Anywhere, None)?;
            fitting = self.try_mountings(table_in_doubt)?;
        }
        self.rig.park(self.rig.pace())?;
        match settled(&fitting) {
            true => Ok(fitting),
            false => {
                let remedy = "check that each flip and spin really turns the cube, and that the light is even";
                Err(Failure::new("unsure", format!("no one mounting makes the pictures a cube; {remedy}")).into())
            }
        }
    }

    fn try_mountings(&mut self, table_in_doubt: bool) -> Result<Vec<Mounting>, Halt> {
        let exhibits = self.exhibits()?;
        let source = lock(&self.rig.calibration).source.clone();
        let mut fitting = Vec::new();
        for (rotation_deg, mirror) in [0, 90, 180, 270].into_iter().flat_map(|deg| [(deg, false), (deg, true)]) {
            let mounting = Mounting { rotation_deg, mirror, table_reversed: false };
            let calibration = Calibration::parse(&source.edited(|document| mounting.write_into(document))?)?;
            let seen = exhibits.iter().map(|exhibit| vision::see(&exhibit.picture, &calibration));
            let seen: Vec<Sighting> = seen.collect::<Result<_, _>>().map_err(|why| Failure::new("no-cube", why))?;
            for table_reversed in [false, true].into_iter().filter(|&reversed| table_in_doubt || !reversed) {
                let mut faces: [Option<Sighting>; 6] = Default::default();
                for (exhibit, sighting) in exhibits.iter().zip(&seen) {
                    let view = self.rig.mechanism().view(exhibit.poses[usize::from(table_reversed)]);
                    view.into_iter().for_each(|view| faces[view.face.index()] = Some(sighting.turned(view.turns)));
                }
                let faces = <[Sighting; 6]>::try_from(faces.into_iter().flatten().collect::<Vec<_>>());
                if faces.is_ok_and(|faces| vision::classify(&faces, &calibration).is_ok()) {
                    fitting.push(Mounting { table_reversed, ..mounting });
                }
            }
        }
        Ok(fitting)
    }

    fn exhibits(&mut self) -> Result<Vec<Exhibit>, Halt> {
        self.pose.orientation = Orientation::HOME;
        let mechanism = self.rig.mechanism();
        let tour = mechanism.tour(self.pose, Wanted::These(&Face::ALL), Ending::Anywhere);
        let (mut exhibits, mut reversed) = (Vec::new(), self.pose);
        for step in [None].into_iter().chain(tour.steps.into_iter().map(Some)) {
            if let Some(step) = step {
                self.travel(&[step], |_| ())?;
                let backwards = |&turn: &Move| if turn.layer() == Layer::Y { turn.inverse() } else { turn };
                let effect: Vec<Move> = step.effect.iter().map(backwards).collect();
                reversed = Pose { orientation: reversed.orientation.after_all(&effect).0, stance: step.to };
            }
            if mechanism.view(self.pose).is_some() {
                let (_, shot) = self.look(|_, _| true)?;
                shot.sighting?;
                exhibits.extend(shot.picture.map(|picture| Exhibit { picture, poses: [self.pose, reversed] }));
            }
        }
        Ok(exhibits)
    }
}
