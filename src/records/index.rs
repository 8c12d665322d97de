//! What an archive remembers of its files, so that totals cost no more after 100,000 runs than after ten.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::folder::{self, RECORD};
use super::summary::Summary;
use super::totals::Sums;

/// The file of past runs, as far as it has been read. It only ever grows at its end.
#[derive(Default)]
pub(super) struct PastRuns {
    inode: u64,
    /// Where its last line begins. That one is read again, as it may have been half written.
    last_line_at: u64,
    /// A run that was being pruned at a power cut has a line and a folder, or two lines.
    keys: HashSet<(u64, u64)>,
    pub sums: Sums,
    pub last_id: u64,
}

impl PastRuns {
    /// Reads what is new in `path`, or all of it if it is another file by now.
    pub fn catch_up(&mut self, path: &Path) {
        let Ok((about, mut file)) = File::open(path).and_then(|file| Ok((file.metadata()?, file))) else {
            *self = PastRuns::default();
            return;
        };
        if about.ino() != self.inode || about.len() < self.last_line_at {
            *self = PastRuns { inode: about.ino(), ..PastRuns::default() };
        }
        let Ok(mut at) = file.seek(SeekFrom::Start(self.last_line_at)) else { return };
        for line in BufReader::new(file).split(b'\n').map_while(Result::ok) {
            self.last_line_at = at;
            at += line.len() as u64 + 1;
            if let Some(run) = Summary::from_line(&line).filter(|run| self.keys.insert(run.key())) {
                self.sums.add(&run);
                self.last_id = self.last_id.max(run.id);
            }
        }
    }

    pub fn has(&self, run: &Summary) -> bool {
        self.keys.contains(&run.key())
    }
}

/// The summaries of the runs that have their records, each with the time at which that was written.
#[derive(Default)]
pub(super) struct KeptRuns(BTreeMap<PathBuf, (SystemTime, Option<Summary>)>);

impl KeptRuns {
    /// The summary of each of these folders; `None` for one whose record is damaged. Any other folder is forgotten.
    pub fn summaries(&mut self, folders: &[PathBuf]) -> Vec<Option<Summary>> {
        let mut before = std::mem::take(&mut self.0);
        let summary = |folder: &PathBuf| {
            let written = fs::metadata(folder.join(RECORD)).and_then(|about| about.modified()).ok()?;
            let known = before.remove(folder).filter(|(time, _)| *time == written);
            let entry = known.unwrap_or_else(|| (written, folder::read(folder).ok().as_ref().map(Summary::from)));
            self.0.entry(folder.clone()).or_insert(entry).1.clone()
        };
        folders.iter().map(summary).collect()
    }
}
