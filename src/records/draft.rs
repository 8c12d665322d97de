//! The folder of a run that is under way. It is hidden and locked, and from the start holds the
//! record that will be true if the run is killed.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::folder::{Attachment, RECORD};
use super::record::Record;

/// The next record is written under this name, so that the one in force is never half written.
const NEXT_RECORD: &str = ".next";

pub(crate) struct Draft {
    pub id: u64,
    path: PathBuf,
    lock: File,
}

impl Draft {
    pub(super) fn create(path: PathBuf, if_killed: &Record) -> io::Result<Draft> {
        fs::create_dir(&path)?;
        let draft = Draft { id: if_killed.id, lock: File::open(&path)?, path };
        draft.lock.lock()?;
        // A full disk must not be left with an empty folder for every run.
        draft.write_record(if_killed).inspect_err(|_| drop(fs::remove_dir_all(&draft.path))).map(|()| draft)
    }

    /// The draft at `path`, if whoever made it is gone.
    pub(super) fn abandoned(path: PathBuf, id: u64) -> Option<Draft> {
        let lock = File::open(&path).ok().filter(|lock| lock.try_lock().is_ok())?;
        Some(Draft { id, path, lock })
    }

    pub(super) fn write_record(&self, record: &Record) -> io::Result<()> {
        let next = self.path.join(NEXT_RECORD);
        let mut file = File::create(&next)?;
        file.write_all(&serde_json::to_vec_pretty(record)?)?;
        file.sync_data()?;
        fs::rename(next, self.path.join(RECORD))?;
        self.lock.sync_all()
    }

    pub(super) fn attach(&self, attachments: &[Attachment]) -> io::Result<()> {
        attachments.iter().try_for_each(|(name, bytes)| fs::write(self.path.join(name), bytes))?;
        attachments.iter().try_for_each(|(name, _)| File::open(self.path.join(name))?.sync_data())
    }

    /// Makes it the run's `folder`. One that never got a record is of a run that never began.
    pub(super) fn publish(self, folder: &Path) -> io::Result<()> {
        let _ = fs::remove_file(self.path.join(NEXT_RECORD));
        if !self.path.join(RECORD).exists() {
            return fs::remove_dir(&self.path);
        }
        fs::rename(&self.path, folder)?;
        File::open(folder.join(".."))?.sync_all()
    }
}

impl Drop for Draft {
    /// A camera program that is being started shares our files for a moment, and would keep the lock.
    fn drop(&mut self) {
        let _ = self.lock.unlock();
    }
}
