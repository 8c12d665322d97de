//! The config's earlier texts, in a folder beside it. They have its permissions, and are configs like any other.
//!
//! `000007.toml` is the seventh text, and the highest number is the present one. Undo renames that one to
//! `000007.undone.toml`, where Redo finds it until another change is saved.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::xxh3_64;

use super::keys::same_settings;
use crate::files::{self, Rights};
use crate::settings::Source;

/// How many changes Undo can take back.
pub(super) const KEPT: usize = 20;

const SAVED: &str = ".toml";
const UNDONE: &str = ".undone.toml";
const UNFINISHED: &str = "unfinished.toml";

/// The name by which a request says which text it has seen. `None` is a config that does not exist yet.
pub(crate) fn revision_of(source: Option<&Source>) -> String {
    format!("{:016x}", xxh3_64(source.map_or("", Source::text).as_bytes()))
}

pub(super) struct Revisions {
    config: PathBuf,
    folder: PathBuf,
}

impl Revisions {
    pub fn of(config: &Path) -> Revisions {
        Revisions { config: config.to_owned(), folder: files::identity(config).with_added_extension("revisions") }
    }

    fn path(&self, number: u64, ending: &str) -> PathBuf {
        self.folder.join(format!("{number:06}{ending}"))
    }

    /// From the lowest up.
    fn numbers(&self, ending: &str) -> Vec<u64> {
        let number = |entry: fs::DirEntry| entry.file_name().to_str()?.strip_suffix(ending)?.parse().ok();
        let mut numbers: Vec<u64> =
            fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(number).collect();
        numbers.sort_unstable();
        numbers
    }

    fn read(&self, number: u64, ending: &str) -> Option<Source> {
        Source::read(&self.path(number, ending)).ok().map(|stored| Source::new(&self.config, stored.text()))
    }

    fn write(&self, number: u64, source: &Source) -> io::Result<()> {
        self.write_to(&self.path(number, SAVED), source)
    }

    /// Keeps a text that is no config, where Undo does not meet it. Only the latest such text is kept.
    pub fn put_aside(&self, source: &Source) -> io::Result<()> {
        self.write_to(&self.folder.join(UNFINISHED), source)
    }

    fn write_to(&self, path: &Path, source: &Source) -> io::Result<()> {
        if fs::create_dir(&self.folder).is_ok() {
            // Whoever may replace the config may also keep its revisions.
            Rights::of(files::folder_of(&self.folder)).give_to(&File::open(&self.folder)?)?;
        }
        let rights = Rights::of(&self.config);
        // The config may have been made private since the others were written.
        for entry in
            fs::read_dir(&self.folder)?.flatten().filter(|entry| entry.file_type().is_ok_and(|it| it.is_file()))
        {
            let _ = File::open(entry.path()).and_then(|file| rights.give_to(&file));
        }
        files::write_with_rights(path, source.text().as_bytes(), rights)
    }

    pub fn is_empty(&self) -> bool {
        self.numbers(SAVED).is_empty()
    }

    /// The kept text with this revision.
    pub fn find(&self, revision: &str) -> Option<Source> {
        let kept = |ending| self.numbers(ending).into_iter().filter_map(move |number| self.read(number, ending));
        kept(SAVED).chain(kept(UNDONE)).find(|source| revision_of(Some(source)) == revision)
    }

    /// The number of the newest text, if `present` has the same settings. It has others if it was edited by hand.
    fn number_of(&self, present: &Source) -> Option<u64> {
        let newest = self.numbers(SAVED).pop()?;
        same_settings(&self.read(newest, SAVED)?, present).then_some(newest)
    }

    /// The text before `present`.
    pub fn before(&self, present: &Source) -> Option<Source> {
        let number = self.numbers(SAVED).into_iter().nth_back(self.number_of(present).is_some().into())?;
        self.read(number, SAVED)
    }

    /// The text that Undo has gone back from to `present`.
    pub fn after(&self, present: &Source) -> Option<Source> {
        self.number_of(present).and_then(|_| self.read(*self.numbers(UNDONE).first()?, UNDONE))
    }

    /// Makes sure that the newest text is `present`. New comments or another address for the page are no step of their
    /// own for Undo.
    pub fn keep_present(&self, present: &Source) -> io::Result<()> {
        match self.number_of(present) {
            Some(number) if self.read(number, SAVED).as_ref() == Some(present) => Ok(()),
            Some(number) => self.write(number, present),
            None => self.add(present),
        }
    }

    /// Makes `source` the newest text, unless it is that already.
    pub fn add(&self, source: &Source) -> io::Result<()> {
        let saved = self.numbers(SAVED);
        if saved.last().and_then(|&newest| self.read(newest, SAVED)).as_ref() == Some(source) {
            return Ok(());
        }
        self.write(saved.last().map_or(1, |last| last + 1), source)?;
        let too_old = saved.into_iter().rev().skip(KEPT).map(|number| self.path(number, SAVED));
        let undone = self.numbers(UNDONE).into_iter().map(|number| self.path(number, UNDONE));
        too_old.chain(undone).try_for_each(fs::remove_file)
    }

    /// Notes that Undo has gone back to `source`.
    pub fn undo(&self, source: &Source) -> io::Result<()> {
        let [.., before, newest] = self.numbers(SAVED)[..] else { return Ok(()) };
        fs::rename(self.path(newest, SAVED), self.path(newest, UNDONE))?;
        self.write(before, source)
    }

    /// Notes that Redo has gone forward to `source`.
    pub fn redo(&self, source: &Source) -> io::Result<()> {
        let Some(&number) = self.numbers(UNDONE).first() else { return Ok(()) };
        self.write(number, source)?;
        fs::remove_file(self.path(number, UNDONE))
    }
}
