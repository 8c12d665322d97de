//! The times of visitors who have raced the robot.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::error::{Code, Failure, Problem};
use crate::files;
use crate::sync::lock;

/// The format of the file.
const VERSION: u32 = 1;
const MOST_ENTRIES: usize = 2000;
const MOST_BYTES: u64 = 1 << 20;
const LONGEST_NAME: usize = 40;
const LONGEST_MS: u32 = 3_600_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    /// Up to 40 characters.
    pub name: String,
    pub ms: u32,
    /// The robot's time in that race, if it ended.
    pub robot_ms: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    entries: Vec<Entry>,
}

pub(crate) struct Leaderboard {
    file: PathBuf,
    writing: Mutex<()>,
}

/// `typed` without what cannot be seen, or could reorder the line that it stands in.
pub(crate) fn visible_name(typed: &str) -> Result<String, Failure> {
    // A blank Braille cell is none of those classes, and looks like a space.
    static UNSEEN: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}\u{2800}]").expect("it is valid"));
    let words = typed.split_whitespace().map(|word| UNSEEN.replace_all(word, "")).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join(" ");
    if !(1..=LONGEST_NAME).contains(&name.chars().count()) {
        let message = format!("give a name of 1 to {LONGEST_NAME} printable characters");
        return Err(Failure::new(Code::Limit, message).named(Problem::BadName).with("most", LONGEST_NAME));
    }
    Ok(name)
}

impl Leaderboard {
    pub fn new(state_folder: &Path) -> Leaderboard {
        Leaderboard { file: state_folder.join("leaderboard.json"), writing: Mutex::default() }
    }

    fn unusable(&self, cause: impl std::fmt::Display) -> Failure {
        let remedy = "mend it or move it away, and check the free space";
        Failure::new(Code::Record, format!("{} cannot be used: {cause}; {remedy}", self.file.display()))
    }

    /// The fastest first.
    pub fn entries(&self) -> Result<Vec<Entry>, Failure> {
        let bytes = match files::read_at_most(&self.file, MOST_BYTES) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            bytes => bytes.map_err(|error| self.unusable(error))?,
        };
        match serde_json::from_slice(&bytes).map_err(|error| self.unusable(error))? {
            Stored { version: ..=VERSION, entries } => Ok(entries),
            _ => Err(self.unusable("a later cubebot has written it")),
        }
    }

    fn change(&self, change: impl FnOnce(&mut Vec<Entry>)) -> Result<Vec<Entry>, Failure> {
        let _writing = lock(&self.writing);
        let mut stored = Stored { version: VERSION, entries: self.entries()? };
        change(&mut stored.entries);
        if stored.entries.len() > MOST_ENTRIES {
            return Err(Failure::new(Code::Limit, format!("the leaderboard has {MOST_ENTRIES} times; clear it")));
        }
        let bytes = serde_json::to_vec_pretty(&stored).expect("entries are plain data");
        files::write_atomically(&self.file, &bytes).map(|()| stored.entries).map_err(|error| self.unusable(error))
    }

    pub fn add(&self, entry: Entry) -> Result<Vec<Entry>, Failure> {
        let name = visible_name(&entry.name)?;
        if !(1..=LONGEST_MS).contains(&entry.ms) {
            return Err(Failure::new(Code::Limit, "a time is from 1 ms to an hour"));
        }
        let place = |entries: &[Entry]| entries.partition_point(|other| other.ms <= entry.ms);
        self.change(|entries| entries.insert(place(entries), Entry { name, ..entry }))
    }

    /// Gives `entry` the robot's time, unless it has been taken out.
    pub fn amend(&self, entry: &Entry, robot_ms: Option<u32>) -> Result<Vec<Entry>, Failure> {
        self.change(|entries| {
            entries.iter_mut().filter(|other| *other == entry).take(1).for_each(|it| it.robot_ms = robot_ms)
        })
    }

    /// Takes out one entry, or with `None` all of them.
    pub fn remove(&self, entry: Option<Entry>) -> Result<Vec<Entry>, Failure> {
        self.change(|entries| entries.retain(|other| entry.as_ref().is_some_and(|entry| entry != other)))
    }
}
