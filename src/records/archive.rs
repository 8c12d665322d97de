//! All the runs in a state folder. Several programs may share one: each run's number is taken when
//! it starts, and its folder appears whole.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use super::draft::Draft;
use super::folder::{self, Attachment};
use super::ids;
use super::index::{KeptRuns, PastRuns};
use super::record::Record;
use super::settings::RecordSettings;
use super::summary::Summary;
use super::totals::Totals;
use crate::files;
use crate::sync::lock;

const DRAFT: &str = ".unfinished-";
/// A few runs, with their pictures.
const LEAST_FREE_BYTES: u64 = 5_000_000;

pub(crate) struct Archive {
    folder: PathBuf,
    /// The summaries of the runs that have no record.
    ledger: PathBuf,
    id_file: PathBuf,
    /// The last number that this program has given out, for when the disk forgets or refuses it.
    last_id: AtomicU64,
    past: Mutex<PastRuns>,
    kept: Mutex<KeptRuns>,
}

impl Archive {
    pub fn new(state_folder: &Path) -> Archive {
        Archive {
            folder: state_folder.join("runs"),
            ledger: state_folder.join("past-runs.jsonl"),
            id_file: state_folder.join("last-run-id"),
            last_id: AtomicU64::new(0),
            past: Mutex::default(),
            kept: Mutex::default(),
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn folder_of(&self, id: u64) -> PathBuf {
        self.path("", id)
    }

    fn path(&self, prefix: &str, id: u64) -> PathBuf {
        self.folder.join(format!("{prefix}{id:06}"))
    }

    fn numbered(&self, prefix: &str) -> Vec<u64> {
        let number = |entry: fs::DirEntry| {
            let id = entry.file_name().to_str()?.strip_prefix(prefix)?.parse().ok()?;
            (entry.path() == self.path(prefix, id)).then_some(id)
        };
        let mut ids: Vec<u64> = fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(number).collect();
        ids.sort_unstable();
        ids
    }

    /// The finished runs, oldest first.
    pub fn ids(&self) -> Vec<u64> {
        self.numbered("")
    }

    /// The folders of the finished runs, oldest first, each with its summary. One whose record is damaged is left out.
    fn kept_with_folders(&self) -> Vec<(PathBuf, Summary)> {
        let folders: Vec<PathBuf> = self.ids().into_iter().map(|id| self.folder_of(id)).collect();
        let summaries = lock(&self.kept).summaries(&folders);
        folders.into_iter().zip(summaries).filter_map(|(folder, summary)| Some((folder, summary?))).collect()
    }

    /// The runs that have their records, oldest first.
    pub fn kept(&self) -> Vec<Summary> {
        self.kept_with_folders().into_iter().map(|(_, summary)| summary).collect()
    }

    /// Every run that there has been, oldest first.
    pub fn summaries(&self) -> Vec<Summary> {
        // A run that is pruned meanwhile gets its line first, so with the folders read first it is not missed.
        let mut all = self.kept();
        all.extend(Summary::all_in(&self.ledger));
        all.sort_unstable_by_key(Summary::key);
        all.dedup_by_key(|run| run.key());
        all
    }

    pub fn totals(&self) -> Totals {
        let kept = self.kept();
        let mut past = lock(&self.past);
        past.catch_up(&self.ledger);
        let mut sums = past.sums.clone();
        kept.iter().filter(|run| !past.has(run)).for_each(|run| sums.add(run));
        sums.totals(kept.len())
    }

    /// A warning if the disk has no room for another run.
    pub fn lack_of_space(&self) -> Option<String> {
        let disk = self.folder.ancestors().find_map(|folder| rustix::fs::statvfs(folder).ok())?;
        // Some file systems tell no size at all.
        (disk.f_blocks > 0 && disk.f_bavail.saturating_mul(disk.f_frsize) < LEAST_FREE_BYTES).then(|| {
            let remedy = "delete some files, or lower `records.keep_mb`";
            format!("the disk of {} is full, so runs may go unrecorded; {remedy}", self.folder.display())
        })
    }

    /// The number for a new run. No other program that shares the state folder gets the same.
    pub fn new_id(&self) -> u64 {
        let _ = fs::create_dir_all(&self.folder);
        files::exclusively(&self.folder, || {
            let on_file = ids::read_last(&self.id_file).unwrap_or_else(|| {
                let mut past = lock(&self.past);
                past.catch_up(&self.ledger);
                past.last_id
            });
            let newest = self.ids().pop().max(self.numbered(DRAFT).pop()).unwrap_or(0);
            let id = on_file.max(newest).max(self.last_id.load(Ordering::SeqCst)).saturating_add(1);
            self.last_id.store(id, Ordering::SeqCst);
            // If this fails, so does the run's record, and that is told.
            let _ = ids::write_last(&self.id_file, id);
            id
        })
    }

    /// Counts a run of which no record is kept.
    pub fn count(&self, record: &Record) -> io::Result<()> {
        fs::create_dir_all(&self.folder).and_then(|()| Summary::from(record).append_to(&self.ledger))
    }

    /// Publishes the runs that were killed. It needs no more than the right to write here.
    pub fn recover(&self) {
        files::exclusively(&self.folder, || {
            let drafts = self.numbered(DRAFT).into_iter().filter_map(|id| Draft::abandoned(self.path(DRAFT, id), id));
            drafts.for_each(|draft| drop(self.publish(draft)));
        });
    }

    fn publish(&self, draft: Draft) -> io::Result<()> {
        let folder = self.folder_of(draft.id);
        draft.publish(&folder)
    }

    /// Stores the record that will be true if the run is killed. Its number is from [`Archive::new_id`].
    pub fn begin(&self, if_killed: Record, limits: RecordSettings) -> io::Result<Draft> {
        fs::create_dir_all(&self.folder)?;
        self.recover();
        let create = || Draft::create(self.path(DRAFT, if_killed.id), &if_killed);
        // A full disk heals here, as no run gets far enough to make room at its end.
        files::exclusively(&self.folder, || {
            create().or_else(|_| self.make_room(if_killed.simulated, limits, 0.0).and_then(|()| create()))
        })
    }

    /// Completes a run, after dropping the oldest ones of its kind that are beyond the limits.
    pub fn finish(
        &self,
        draft: Draft,
        record: &Record,
        files: &[Attachment],
        limits: RecordSettings,
    ) -> io::Result<()> {
        let bytes: usize = files.iter().map(|(_, bytes)| bytes.len()).sum();
        files::exclusively(&self.folder, || {
            let _ = self.make_room(record.simulated, limits, bytes as f64);
            // The record is published even if there is no room for all its pictures.
            let written = draft.write_record(record).and_then(|()| draft.attach(files));
            self.publish(draft).and(written)
        })
    }

    /// Leaves room for one more run with `bytes` of files. Real and simulated runs count apart. A
    /// folder with somebody's own file in it, or with a record that cannot be read, is not ours to
    /// drop, and does not count.
    fn make_room(&self, simulated: bool, limits: RecordSettings, bytes: f64) -> io::Result<()> {
        let of_its_kind = self.kept_with_folders().into_iter().rev().filter(|(_, run)| run.simulated == simulated);
        let runs = of_its_kind.filter_map(|(folder, run)| Some((run, folder::own_files(&folder)?, folder)));
        let mut room = limits.keep_mb * 1e6 - bytes;
        for (runs, (run, files, folder)) in (2..).zip(runs) {
            room -= files.iter().map(|&(_, size)| size as f64).sum::<f64>();
            if runs > limits.keep_runs.0 || room < 0.0 {
                let counted = run.append_to(&self.ledger);
                files.iter().try_for_each(|(file, _)| fs::remove_file(file))?;
                // A full disk has room for it only now.
                let _ = counted.or_else(|_| run.append_to(&self.ledger));
                fs::remove_dir(folder)?;
            }
        }
        Ok(())
    }
}
