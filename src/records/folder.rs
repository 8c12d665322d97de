//! The files in one run's folder, and which of them are cubebot's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::record::{Record, VERSION};
use crate::cube::Face;
use crate::error::{Code, Failure};
use crate::files;

pub(super) const RECORD: &str = "record.json";
pub(crate) const CONFIG: &str = "config.toml";
pub(crate) const CALIBRATION: &str = "calibration.toml";
pub(crate) const BOARD_LOG: &str = "board.log";
pub(crate) const SCAN_PICTURE: &str = "scan.png";

const MAX_RECORD_BYTES: u64 = 4 << 20;

/// A file that is stored beside a record.
pub(crate) type Attachment = (String, Arc<[u8]>);

/// What a stored frame was taken for.
#[derive(Clone, Copy)]
pub(crate) enum FrameUse {
    /// With the face that it shows, if it shows just one.
    Scan(Option<Face>),
    Check,
    Verify,
}

impl FrameUse {
    pub fn file_name(self, number: usize) -> String {
        match self {
            FrameUse::Scan(Some(face)) => format!("{number:02}-{face}.jpg"),
            FrameUse::Scan(None) => format!("{number:02}-scan.jpg"),
            FrameUse::Check => format!("{number:02}-check.jpg"),
            FrameUse::Verify => format!("{number:02}-verify.jpg"),
        }
    }
}

fn is_own(name: &str) -> bool {
    let others = [FrameUse::Scan(None), FrameUse::Check, FrameUse::Verify];
    let mut uses = Face::ALL.map(|face| FrameUse::Scan(Some(face))).into_iter().chain(others);
    let number = name.split_once('-').and_then(|(number, _)| number.parse().ok());
    [RECORD, CONFIG, CALIBRATION, BOARD_LOG, SCAN_PICTURE].contains(&name)
        || number.is_some_and(|number| uses.any(|used| used.file_name(number) == name))
}

/// Whether a visitor may have this file of a run: its record and its pictures, but nothing about the settings, and no file
/// that somebody has put there.
pub(crate) fn is_for_visitors(name: &str) -> bool {
    is_own(name) && ![CONFIG, CALIBRATION, BOARD_LOG].contains(&name)
}

/// Each file in a run's folder with its size, the record last. `None` if somebody else has put
/// anything there.
pub(super) fn own_files(folder: &Path) -> Option<Vec<(PathBuf, u64)>> {
    let own = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry.ok().filter(|entry| entry.file_name().to_str().is_some_and(is_own))?;
        entry.metadata().ok().filter(fs::Metadata::is_file).map(|about| (entry.path(), about.len()))
    };
    let mut files: Vec<_> = fs::read_dir(folder).ok()?.map(own).collect::<Option<_>>()?;
    files.sort_by_key(|(path, _)| path.ends_with(RECORD));
    Some(files)
}

/// Reads the record in a run's folder, wherever that has been copied to.
pub(crate) fn read(folder: &Path) -> Result<Record, Failure> {
    let path = folder.join(RECORD);
    let damaged = |cause: String| Failure::new(Code::Record, format!("{} cannot be used: {cause}", path.display()));
    let bytes = files::read_at_most(&path, MAX_RECORD_BYTES)
        .map_err(|error| damaged(format!("{error}; `cubebot history` lists the runs that are kept")))?;
    let record: Record = serde_json::from_slice(&bytes).map_err(|error| damaged(format!("it is damaged ({error})")))?;
    match record.version {
        1..=VERSION => Ok(record),
        version => Err(damaged(format!("its format is {version}, and this cubebot reads {VERSION}; upgrade it"))),
    }
}

/// The file `name` in a run's folder. `None` for a name that could lead out of it.
pub(crate) fn file_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let plain = !name.starts_with('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
    (plain && !name.is_empty()).then(|| folder.join(name))
}
