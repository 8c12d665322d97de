//! A mark on disk that the joints are away from rest, so that a start after a crash or a power cut
//! does not take their position for zero. Its lock also keeps a second instance out.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use crate::failure::Failure;

const FILE: &str = "joints";
// The format's version, and the state. Both have one length, so that writing needs no free space.
const AT_REST: &[u8] = b"1 rest\n";
const AWAY: &[u8] = b"1 away\n";

pub(crate) struct Marker {
    file: Option<File>,
    away: bool,
    /// Why the mark would not outlast a power cut, if so.
    pub warning: Option<String>,
}

fn open(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    OpenOptions::new().read(true).write(true).create(true).truncate(false).open(folder.join(FILE))
}

/// `None` for a file that is missing or new. A damaged one counts as away.
fn read(folder: &Path) -> Option<bool> {
    fs::read(folder.join(FILE)).ok().filter(|text| !text.is_empty()).map(|text| text != AT_REST)
}

impl Marker {
    /// Keeps the mark in `state`, or in `runtime` while that cannot be written.
    pub fn open(state: &Path, runtime: Option<PathBuf>) -> Result<Marker, Failure> {
        let away = runtime.as_deref().and_then(read).or_else(|| read(state)).unwrap_or(false);
        let mut marker = Marker { file: None, away, warning: None };
        for folder in [Some(state), runtime.as_deref()].into_iter().flatten() {
            let attempt = open(folder).and_then(|file| match file.try_lock() {
                Err(TryLockError::WouldBlock) => Ok(None),
                _ => write(&file, away).map(|()| Some(file)),
            });
            match attempt {
                Ok(Some(file)) => marker.file = Some(file),
                Ok(None) => {
                    let message = "another cubebot is running this robot; use `cubebot start`, or stop that one first";
                    return Err(Failure::new("busy", message));
                }
                Err(error) => {
                    marker.warn(&format!("{} cannot be written: {error}", folder.display()));
                    continue;
                }
            }
            if let Some(runtime) = runtime.as_deref().filter(|&runtime| runtime != folder) {
                let _ = fs::remove_file(runtime.join(FILE));
            }
            break;
        }
        Ok(marker)
    }

    pub fn is_away(&self) -> bool {
        self.away
    }

    pub fn set_away(&mut self, away: bool) {
        if std::mem::replace(&mut self.away, away) != away
            && let Some(Err(error)) = self.file.as_ref().map(|file| write(file, away))
        {
            self.warn(&format!("the disk cannot be written: {error}"));
        }
    }

    fn warn(&mut self, cause: &str) {
        let warning = format!("{cause}; after a power cut, put the joints at rest before you switch on");
        if self.warning.replace(warning.clone()).is_none() {
            tracing::warn!("{warning}");
        }
    }
}

fn write(file: &File, away: bool) -> io::Result<()> {
    file.write_all_at(if away { AWAY } else { AT_REST }, 0)?;
    file.set_len(AWAY.len() as u64)?;
    file.sync_data()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mark_outlasts_its_process_and_keeps_a_second_one_out() {
        let folder = tempfile::tempdir().unwrap();
        let mut first = Marker::open(folder.path(), None).unwrap();
        assert!(!first.is_away());
        first.set_away(true);
        assert_eq!(Marker::open(folder.path(), None).err().unwrap().code, "busy");
        drop(first);
        assert_eq!(read(folder.path()), Some(true));
    }

    #[test]
    fn an_unwritable_folder_falls_back_with_a_warning() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("file"), "").unwrap();
        let runtime = folder.path().join("run");
        let mut marker = Marker::open(&folder.path().join("file/state"), Some(runtime.clone())).unwrap();
        assert!(marker.warning.as_ref().unwrap().contains("cannot be written"));
        marker.set_away(true);
        assert!(Marker::open(&folder.path().join("state"), Some(runtime)).unwrap().is_away());
    }
}
