//! Gives each run a number that no run has had before, whether or not its record is kept.

use std::fs::OpenOptions;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::Path;

/// The format's version, which begins the file's one line.
const PREFIX: &str = "1 ";

/// The last number that was given out, if `file` tells it.
pub(super) fn read_last(file: &Path) -> Option<u64> {
    std::fs::read_to_string(file).ok()?.strip_prefix(PREFIX)?.trim().parse().ok()
}

/// The line always has one length and is overwritten in place, so a full disk does not stop this. It is not synced: the
/// run's own folder or summary is, and has the number too.
pub(super) fn write_last(file: &Path, id: u64) -> io::Result<()> {
    let file = OpenOptions::new().create(true).write(true).truncate(false).open(file)?;
    file.write_all_at(format!("{PREFIX}{id:020}\n").as_bytes(), 0)
}
