//! What is kept on disk of each run: a folder with its record and its pictures.

mod archive;
mod draft;
mod folder;
mod ids;
mod index;
mod leaderboard;
mod record;
mod settings;
mod summary;
#[cfg(test)]
mod tests;
mod totals;

pub(crate) use archive::Archive;
pub(crate) use draft::Draft;
pub(crate) use folder::{Attachment, CALIBRATION, CONFIG, FrameUse, file_in, is_for_visitors, read};
pub(crate) use folder::{BOARD_LOG, SCAN_PICTURE};
pub(crate) use leaderboard::{Entry, Leaderboard, visible_name};
pub(crate) use record::{FaceShot, Outcome, PlannedStep, Record, StageTime, TaughtStage, VERSION};
pub(crate) use settings::RecordSettings;
pub(crate) use summary::Summary;
pub(crate) use totals::{Tally, Totals, local_time, to_csv};
