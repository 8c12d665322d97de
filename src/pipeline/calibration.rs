//! The calibration file in service: an edit is taken up, and a broken one leaves the last good
//! calibration in force.

use std::path::{Path, PathBuf};

use toml_edit::DocumentMut;

use crate::hardware::camera::Controls;
use crate::settings::{SettingsError, Source};
use crate::vision::Calibration;

#[derive(Clone)]
pub(crate) struct CalibrationFile {
    path: PathBuf,
    pub calibration: Calibration,
    /// The text of the calibration in force.
    pub source: Source,
    /// What is wrong with the file as it is now.
    pub problem: Option<SettingsError>,
}

impl CalibrationFile {
    /// Nothing is read until `refresh`.
    pub fn new(path: &Path) -> CalibrationFile {
        let (calibration, source) = (Calibration::default(), Source::new(path, ""));
        CalibrationFile { path: path.to_owned(), calibration, source, problem: None }
    }

    /// A file that is missing calibrates nothing; one that is broken is an error.
    pub fn open(path: &Path) -> Result<CalibrationFile, SettingsError> {
        let mut file = CalibrationFile::new(path);
        file.read().map(|()| file)
    }

    fn read(&mut self) -> Result<(), SettingsError> {
        let source = Source::read_if_present(&self.path)?.unwrap_or_else(|| Source::new(&self.path, ""));
        (self.calibration, self.source) = (Calibration::parse(&source)?, source);
        Ok(())
    }

    pub fn refresh(&mut self) {
        let problem = self.read().err();
        if let Some(new) = problem.as_ref().filter(|&new| self.problem.as_ref() != Some(new)) {
            tracing::warn!(error = "config", "{}", Self::describe(new));
        }
        self.problem = problem;
    }

    pub fn warning(&self) -> Option<String> {
        self.problem.as_ref().map(Self::describe)
    }

    fn describe(problem: &SettingsError) -> String {
        crate::failure::printable(&format!("{problem}. The last good calibration stays in force"))
    }

    /// Changes the file as it is on disk, keeping its comments and a backup. A file that is broken,
    /// or that the change would break, is left alone.
    pub fn edit(&mut self, change: impl FnOnce(&mut DocumentMut)) -> Result<(), SettingsError> {
        let present = Source::read_if_present(&self.path)?.unwrap_or_else(|| Source::new(&self.path, ""));
        let edited = present.edited(change)?;
        Calibration::parse(&edited)?;
        edited.save()?;
        self.refresh();
        Ok(())
    }

    pub fn controls(&self) -> Controls {
        let camera = &self.calibration.camera;
        Controls { exposure: camera.exposure, white_balance: camera.white_balance, exposure_factor: None }
    }
}
