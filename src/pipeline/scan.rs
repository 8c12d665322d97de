//! The scan and classify stages: six faces past the camera, second looks, and a cube or a refusal.

use std::array;
use std::io::Cursor;

use super::planning::EarlySearch;
use super::record::FaceShot;
use super::run::{Halt, Run, Shot};
use crate::cube::{Cube, Face, Orientation};
use crate::hardware::camera::Controls;
use crate::hardware::lock;
use crate::robot::{Ending, View, Wanted};
use crate::vision::{self, Light, Reading, Refusal, Remedy, Sighting};

/// How often one scan may go back to doubtful faces.
const SECOND_LOOKS: usize = 2;
/// About a stop of exposure.
const EXPOSURE_STEP: f64 = 1.8;

pub(super) struct Scan {
    pub reading: Reading,
    pub faces: [Sighting; 6],
    pub early: Option<EarlySearch>,
}

/// What a scan is for.
#[derive(Clone, Copy, Default)]
pub(super) struct Aim {
    /// The cube that a search for the fastest plan will be to reach.
    pub search_for: Option<Cube>,
    /// What a person says that the cube is, in any orientation.
    pub known: Option<Cube>,
}

impl Run<'_> {
    /// Looks at one face without turning anything, and fails if there is no cube.
    pub(super) fn find_cube(&mut self) -> Result<(), Halt> {
        let mut exposures = 0;
        loop {
            let (view, shot) = self.look(|_, _| true)?;
            let (missing, light) = (shot.sighting.as_ref().err().cloned(), shot.wants);
            // The camera does not move, so a face that was found shows where to look for a faint one.
            if let Ok(sighting) = &shot.sighting {
                self.calibration = self.calibration.expecting(sighting);
            }
            self.file_shot(view, shot);
            match missing {
                None => return Ok(()),
                Some(failure) if light == Light::Same || exposures == SECOND_LOOKS => return Err(failure.into()),
                Some(failure) => self.decide(format!("looking again with another exposure, as {failure}")),
            }
            exposures += 1;
            self.expose(light);
        }
    }

    /// Reads the cube, or says why it cannot. The cube's faces get new names from how it lies now.
    pub(super) fn scan(&mut self, aim: Aim) -> Result<Scan, Halt> {
        let (mut looks, mut scanned_again) = (0, false);
        let mut early = self.first_tour(aim)?;
        loop {
            let faces = self.all_faces()?;
            self.enter(Some("classify"));
            let confirmed = || vision::confirm(&faces, &aim.known?, &self.calibration);
            let read = vision::classify(&faces, &self.calibration).or_else(|refusal| confirmed().ok_or(refusal));
            self.file_reading(read.as_ref());
            let refusal = match read {
                Ok(reading) => return Ok(Scan { reading, faces, early }),
                Err(refusal) => refusal,
            };
            early = None;
            let misassembled = matches!(refusal.code(), "twist" | "flip" | "parity");
            // A slip can pass for poor light, so one second look is followed by a whole new scan.
            match refusal.remedy() {
                Remedy::LookAgain { faces, light } if looks < SECOND_LOOKS && (looks == 0 || scanned_again) => {
                    looks += 1;
                    self.decide(format!("looking again, as {refusal}"));
                    self.enter(Some("scan"));
                    self.expose(light);
                    self.photograph(&faces, None)?;
                }
                _ if !scanned_again && !misassembled => {
                    scanned_again = true;
                    self.decide(format!("scanning again, as {refusal}"));
                    early = self.first_tour(aim)?;
                }
                _ => return Err(refusal.into()),
            }
        }
    }

    fn first_tour(&mut self, aim: Aim) -> Result<Option<EarlySearch>, Halt> {
        self.enter(Some("scan"));
        (self.pose.orientation, self.shots, self.verdict) = (Orientation::HOME, Default::default(), None);
        self.set_lying(None);
        {
            let mut record = self.record();
            (record.faces, record.cube) = Default::default();
        }
        self.find_cube()?;
        self.photograph(&self.missing(), aim.search_for)
    }

    fn missing(&self) -> Vec<Face> {
        Face::ALL.into_iter().filter(|face| self.sightings()[face.index()].is_none()).collect()
    }

    fn sightings(&self) -> [Option<Sighting>; 6] {
        array::from_fn(|face| self.shots[face].as_ref()?.sighting.clone().ok())
    }

    /// Goes back for each face whose one frame showed nothing, and gives it several.
    pub(super) fn all_faces(&mut self) -> Result<[Sighting; 6], Halt> {
        for face in self.missing() {
            self.decide(format!("looking again, as the picture of {face} shows no face"));
            let tour = self.rig.mechanism().tour(self.pose, Wanted::These(&[face]), Ending::InView);
            self.travel(&tour.steps, |_| ())?;
            self.find_cube()?;
        }
        Ok(self.sightings().map(|sighting| sighting.expect("every face has been found")))
    }

    /// Each frame is decoded while the robot moves on to the next face. Once a single face is left,
    /// five nearly always tell the cube, and the search for `target` begins.
    pub(super) fn photograph(&mut self, faces: &[Face], target: Option<Cube>) -> Result<Option<EarlySearch>, Halt> {
        let tour = self.rig.mechanism().tour(self.pose, Wanted::These(faces), Ending::Anywhere);
        let (end, mut early) = (tour.end(self.pose), None);
        self.tour(
            &tour.steps,
            |face| faces.contains(&face),
            |run, _, view, frame| {
                run.file_shot(view, run.develop(frame));
                let likely = target.filter(|_| run.missing().len() == 1 && early.is_none()).and_then(|target| {
                    Some(target.inverse().then(&vision::guess(&run.sightings(), &run.calibration)?))
                });
                // One core is left to the camera and the motors.
                let threads = run.rig.config.solver.threads().saturating_sub(1).max(1);
                early = likely.map(|cube| EarlySearch::start(&run.rig.engine, cube, end, threads)).or(early.take());
                true
            },
        )?;
        Ok(early)
    }

    fn expose(&mut self, light: Light) {
        self.exposure_factor *= match light {
            Light::Same => return,
            Light::Brighter => EXPOSURE_STEP,
            Light::Darker => EXPOSURE_STEP.recip(),
        };
        let usual = lock(&self.rig.calibration).controls();
        self.rig.camera.set_controls(Controls { exposure_factor: Some(self.exposure_factor), ..usual });
    }

    fn file_shot(&mut self, view: View, mut shot: Shot) {
        shot.sighting = shot.sighting.map(|sighting| sighting.turned(view.turns));
        let file = self.keep(&shot.frame, &view.face.to_string());
        let (colours, corners) = shot.sighting.as_ref().ok().map(|face| (face.colours(), face.corners())).unzip();
        self.record().faces[view.face.index()] = Some(FaceShot { file, turns: view.turns, colours, corners });
        self.shots[view.face.index()] = Some(shot);
    }

    fn file_reading(&mut self, read: Result<&Reading, &Refusal>) {
        let (stickers, doubtful, colours) = match read {
            Ok(reading) => (reading.cube.stickers(), Vec::new(), reading.colours()),
            Err(refusal) => (refusal.best_guess(), refusal.doubtful().to_vec(), refusal.colours()),
        };
        self.set_lying(read.ok().map(|_| stickers.after(&self.pose.orientation.rotations())));
        self.verdict = Some(read.cloned().map_err(Refusal::clone));
        let mut record = self.record();
        (record.cube, record.doubtful, record.colours) = (Some(stickers.to_string()), doubtful, Some(colours));
    }

    /// The latest scan with grid and readings drawn on, as a PNG.
    pub(super) fn draw_scan(&self) -> Option<Vec<u8>> {
        let faces = array::from_fn(|face| {
            let shot = self.shots[face].as_ref()?;
            Some((shot.picture.as_ref()?, shot.sighting.as_ref().ok()))
        });
        faces.iter().any(Option::is_some).then_some(())?;
        let mut png = Cursor::new(Vec::new());
        vision::draw(&faces, self.verdict.as_ref().map(Result::as_ref))
            .write_to(&mut png, image::ImageFormat::Png)
            .ok()?;
        Some(png.into_inner())
    }
}
