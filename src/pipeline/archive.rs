//! Run records on disk: a folder a run, which appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::record::VERSION;
use super::{Record, RecordSettings};
use crate::failure::Failure;
use crate::files;

const RECORD: &str = "record.json";
const UNFINISHED: &str = ".unfinished";
const MAX_RECORD_BYTES: u64 = 4 << 20;

/// A file that is stored beside a record.
pub(crate) type Attachment = (String, Arc<[u8]>);

pub(crate) struct Archive {
    folder: PathBuf,
}

impl Archive {
    pub fn new(state_folder: &Path) -> Archive {
        Archive { folder: state_folder.join("runs") }
    }

    pub fn folder_of(&self, id: u64) -> PathBuf {
        self.folder.join(format!("{id:06}"))
    }

    /// Oldest first.
    pub fn ids(&self) -> Vec<u64> {
        let names = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut ids: Vec<u64> = names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
        ids.sort_unstable();
        ids
    }

    /// Reads the record in a run's folder, wherever that has been copied to.
    pub fn read(folder: &Path) -> Result<Record, Failure> {
        let path = folder.join(RECORD);
        let damaged = |cause: String| Failure::new("record", format!("{} cannot be used: {cause}", path.display()));
        let bytes = files::read_at_most(&path, MAX_RECORD_BYTES)
            .map_err(|error| damaged(format!("{error}; `cubebot history` lists the runs that are kept")))?;
        let record: Record =
            serde_json::from_slice(&bytes).map_err(|error| damaged(format!("it is damaged ({error})")))?;
        match record.version {
            1..=VERSION => Ok(record),
            version => Err(damaged(format!("its format is {version}, and this cubebot reads {VERSION}; upgrade it"))),
        }
    }

    /// The file `name` in a run's folder. `None` for a name that could lead out of it.
    pub fn file_in(folder: &Path, name: &str) -> Option<PathBuf> {
        let plain = !name.starts_with('.') && name.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
        (plain && !name.is_empty()).then(|| folder.join(name))
    }

    /// Stores a run, and drops the oldest ones beyond the limits. Simulated robots may share the
    /// folder, so they take turns, and a run whose number has been taken gets the next.
    pub fn save(&self, record: &Record, attachments: &[Attachment], limits: RecordSettings) -> io::Result<()> {
        let _turn = fs::create_dir_all(&self.folder)
            .and_then(|()| File::open(&self.folder))
            .inspect(|folder| drop(folder.lock()));
        let id = self.ids().pop().map_or(record.id, |newest| record.id.max(newest.saturating_add(1)));
        let json = (RECORD.to_owned(), serde_json::to_vec_pretty(&Record { id, ..record.clone() })?.into());
        let files = || attachments.iter().chain([&json]);
        // Room is made first, so that a full disk heals.
        let bytes: usize = files().map(|(_, bytes)| bytes.len()).sum();
        self.prune(limits.keep_runs.0.saturating_sub(1), limits.keep_mb * 1e6 - bytes as f64);
        if limits.keep_runs.0 == 0 {
            return Ok(());
        }
        let unfinished = self.folder.join(UNFINISHED);
        let _ = fs::remove_dir_all(&unfinished);
        let write = || {
            fs::create_dir_all(&unfinished)?;
            files().try_for_each(|(name, bytes)| File::create(unfinished.join(name))?.write_all(bytes))?;
            files().try_for_each(|(name, _)| File::open(unfinished.join(name))?.sync_data())?;
            fs::rename(&unfinished, self.folder_of(id))
        };
        write().inspect_err(|_| drop(fs::remove_dir_all(&unfinished)))
    }

    fn prune(&self, runs: usize, mut bytes: f64) {
        for (newer, id) in self.ids().into_iter().rev().enumerate() {
            let files = fs::read_dir(self.folder_of(id)).into_iter().flatten().flatten();
            bytes -= files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum::<u64>() as f64;
            if newer >= runs || bytes < 0.0 {
                let _ = fs::remove_dir_all(self.folder_of(id));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Whole;

    #[test]
    fn records_are_bounded_by_count_and_by_size() {
        let folder = tempfile::tempdir().unwrap();
        let archive = Archive::new(folder.path());
        let save = |id, bytes: usize| {
            let limits = RecordSettings { keep_runs: Whole(3), keep_mb: 1.0 };
            let record = Record { version: VERSION, id, ..Record::default() };
            archive.save(&record, &[("U.jpg".into(), vec![0; bytes].into())], limits).unwrap();
            assert_eq!(Archive::read(&archive.folder_of(id)), Ok(record));
        };
        (1..=5).for_each(|id| save(id, 10));
        assert_eq!(archive.ids(), [3, 4, 5]);
        (6..=7).for_each(|id| save(id, 600_000));
        assert_eq!(archive.ids(), [7]);
    }

    #[test]
    fn runs_that_end_together_with_one_number_are_all_kept() {
        let folder = tempfile::tempdir().unwrap();
        let archive = Archive::new(folder.path());
        let record = Record { version: VERSION, id: 1, ..Record::default() };
        let limits = RecordSettings { keep_runs: Whole(9), keep_mb: 1.0 };
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| archive.save(&record, &[], limits).unwrap());
            }
        });
        let stored = archive.ids().into_iter().map(|id| Archive::read(&archive.folder_of(id)).unwrap().id);
        assert_eq!(stored.collect::<Vec<_>>(), [1, 2, 3, 4]);
    }

    #[test]
    fn names_cannot_leave_their_folder() {
        for name in ["", "..", "../x", "/etc/passwd", "a/b", ".unfinished", "a\0"] {
            assert_eq!(Archive::file_in(Path::new("runs/1"), name), None, "{name:?}");
        }
        assert_eq!(Archive::file_in(Path::new("runs/1"), "03-U.jpg"), Some("runs/1/03-U.jpg".into()));
    }
}
