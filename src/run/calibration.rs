//! The calibration file in service: an edit is taken up, and a broken or emptied one leaves the last
//! good calibration in force.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use toml_edit::DocumentMut;

use crate::error::printable;
use crate::hardware::camera::Controls;
use crate::settings::{self, SettingsError, Source};
use crate::sync::lock;
use crate::vision::{CALIBRATION_VERSION, Calibration};

const EMPTIED: &str =
    "has no key, as a power cut can leave it; restore it from its `.bak` file, calibrate anew, or delete it";

#[derive(Clone)]
pub(crate) struct CalibrationFile {
    path: PathBuf,
    pub calibration: Calibration,
    /// The text of the calibration in force.
    pub source: Source,
    /// What is wrong with the file as it is now.
    problem: Option<SettingsError>,
}

impl CalibrationFile {
    /// Whatever is wrong with the file is a warning.
    pub fn open_leniently(path: &Path) -> CalibrationFile {
        let mut file = CalibrationFile::blank(path);
        file.refresh();
        file
    }

    /// A file that is missing calibrates nothing; one that is broken is an error.
    pub fn open(path: &Path) -> Result<CalibrationFile, SettingsError> {
        let mut file = CalibrationFile::blank(path);
        file.problem = file.read()?;
        Ok(file)
    }

    fn blank(path: &Path) -> CalibrationFile {
        let calibration = Calibration::default();
        let source = Source::new(path, "");
        CalibrationFile { path: path.to_owned(), calibration, source, problem: None }
    }

    /// Puts the file in force, unless it has no key: that is said, and not taken as a wish for none.
    fn read(&mut self) -> Result<Option<SettingsError>, SettingsError> {
        let source = match Source::read_if_present(&self.path)? {
            Some(source) if source.has_no_key() => return Ok(Some(source.refuse(EMPTIED))),
            source => source.unwrap_or_else(|| Source::new(&self.path, "")),
        };
        self.calibration = Calibration::parse(&source)?;
        self.source = source;
        Ok(None)
    }

    fn refresh(&mut self) {
        let problem = self.read().unwrap_or_else(Some);
        if let Some(new) = problem.as_ref().filter(|&new| self.problem.as_ref() != Some(new)) {
            tracing::warn!(error = "config", "{}", self.describe(new));
        }
        self.problem = problem;
    }

    pub fn warning(&self) -> Option<String> {
        self.problem.as_ref().map(|problem| self.describe(problem))
    }

    fn describe(&self, problem: &SettingsError) -> String {
        let meanwhile = match self.source.text() {
            "" => "Meanwhile colours come from the cube alone",
            _ => "The last good calibration stays in force",
        };
        printable(&format!("{problem}. {meanwhile}"))
    }

    /// Changes the file as it is on disk, keeping its comments and a backup. A file that is broken,
    /// or that the change would break, is left alone; one that was emptied gets back what is in force.
    pub fn edit(&mut self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), SettingsError> {
        let present = Source::read_if_present(&self.path)?.unwrap_or_else(|| Source::new(&self.path, ""));
        let was_emptied = self.path.exists() && present.has_no_key() && !self.source.has_no_key();
        let edited = if was_emptied { &self.source } else { &present }.edited(change)?;
        // A file with no key passes for one that a power cut has emptied.
        let edited = if edited.has_no_key() {
            edited.edited(|document| settings::set(document, "version", CALIBRATION_VERSION))?
        } else {
            edited
        };
        Calibration::parse(&edited)?;
        edited.save_with_backup()?;
        self.refresh();
        Ok(())
    }

    pub fn controls(&self) -> Controls {
        let camera = &self.calibration.camera;
        Controls { exposure: camera.exposure, white_balance: camera.white_balance, exposure_factor: None }
    }
}

/// The calibration that runs, the page and the supervisor share.
pub(crate) struct SharedCalibration {
    in_force: Mutex<CalibrationFile>,
    /// Held while the disk is used, so that a slow one holds up nobody who only reads.
    writer: Mutex<()>,
}

impl From<CalibrationFile> for SharedCalibration {
    fn from(file: CalibrationFile) -> SharedCalibration {
        SharedCalibration { in_force: Mutex::new(file), writer: Mutex::new(()) }
    }
}

impl SharedCalibration {
    pub fn in_force(&self) -> CalibrationFile {
        lock(&self.in_force).clone()
    }

    fn change<T>(&self, work: impl FnOnce(&mut CalibrationFile) -> T) -> T {
        let _writing = lock(&self.writer);
        let mut file = self.in_force();
        let result = work(&mut file);
        *lock(&self.in_force) = file;
        result
    }

    /// Takes up whatever a person has saved.
    pub fn refresh(&self) {
        self.change(CalibrationFile::refresh);
    }

    pub fn edit(&self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), SettingsError> {
        self.change(|file| file.edit(change))
    }
}
