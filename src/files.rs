//! Where cubebot keeps its files, and how it reads and replaces them safely.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const TEMPORARY_PREFIX: &str = ".cubebot-";
const TEMPORARY_LETTERS: usize = 6;

/// Where the service keeps its run records.
pub(crate) const SERVICE_STATE: &str = "/var/lib/cubebot";

/// The folder for run records.
pub(crate) fn state_folder() -> PathBuf {
    folder("STATE_DIRECTORY", dirs::state_dir())
}

/// The folder for search tables.
pub(crate) fn cache_folder() -> PathBuf {
    folder("CACHE_DIRECTORY", dirs::cache_dir())
}

/// The folder that systemd names in `variable`, or else ours within the user's `xdg` folder.
fn folder(variable: &str, xdg: Option<PathBuf>) -> PathBuf {
    let named = env::var_os(variable).filter(|folder| !folder.is_empty());
    named.map_or_else(|| xdg.unwrap_or_default().join("cubebot"), PathBuf::from)
}

/// One name for a file, however it was reached and whether or not it still exists.
pub(crate) fn identity(path: &Path) -> PathBuf {
    fs::canonicalize(path).or_else(|_| std::path::absolute(path)).unwrap_or_else(|_| path.to_owned())
}

/// Reads a whole file, or fails with `FileTooLarge` without reading more than `limit` bytes.
pub(crate) fn read_at_most(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over the limit of {limit} bytes")));
    }
    Ok(bytes)
}

/// Who may read a file.
#[derive(Clone, Copy)]
pub(crate) struct Rights {
    pub mode: u32,
    /// The numbers of its user and its group. With `None` it belongs to whoever writes it.
    pub owner: Option<(u32, u32)>,
}

impl Rights {
    /// Those that the file at `path` has, or else those of any new file.
    pub fn of(path: &Path) -> Rights {
        let of_file = |about: fs::Metadata| Rights { mode: about.mode(), owner: Some((about.uid(), about.gid())) };
        fs::metadata(path).map_or(Rights { mode: 0o644, owner: None }, of_file)
    }

    pub fn give_to(self, file: &File) -> io::Result<()> {
        if let Some((user, group)) = self.owner {
            // Only root may give a file away; anyone else ends up owning it, and may still keep its group.
            let _ = fchown(file, Some(user), Some(group)).or_else(|_| fchown(file, None, Some(group)));
        }
        file.set_permissions(fs::Permissions::from_mode(self.mode))
    }
}

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Removes the temporary files that writes have left in `folder` when they were cut off. One that is still being
/// written is locked.
pub(crate) fn remove_abandoned(folder: &Path) {
    let is_temporary = |entry: &fs::DirEntry| {
        let name = entry.file_name();
        let rest = name.to_str().and_then(|name| name.strip_prefix(TEMPORARY_PREFIX));
        rest.is_some_and(|rest| rest.len() == TEMPORARY_LETTERS) && entry.file_type().is_ok_and(|kind| kind.is_file())
    };
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_temporary) {
        if let Some(_locked) = File::open(entry.path()).ok().filter(|file| file.try_lock().is_ok()) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// A new, locked file in `folder` that only this user can read.
pub(crate) fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    remove_abandoned(folder);
    loop {
        let new =
            tempfile::Builder::new().prefix(TEMPORARY_PREFIX).rand_bytes(TEMPORARY_LETTERS).tempfile_in(folder)?;
        let _ = new.as_file().lock();
        // Until it was locked, another writer could take it for abandoned.
        if new.path().exists() {
            return Ok(new);
        }
    }
}

/// Replaces a file so that a power cut leaves either the old one or the new one. A link is
/// followed, and the file keeps its permissions and, where allowed, its owner.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_with_rights(path, bytes, Rights::of(path))
}

/// The same, with these `rights` whatever the file had before.
pub(crate) fn write_with_rights(path: &Path, bytes: &[u8], rights: Rights) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut new = temporary_in(folder_of(&path))?;
    new.write_all(bytes)?;
    rights.give_to(new.as_file())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    File::open(folder_of(&path))?.sync_all()
}

/// Does `work` while no other thread or program works in `folder` through this function. Where the folder cannot be
/// locked, the work goes ahead, and tells by its own errors what is wrong there.
pub(crate) fn exclusively<T>(folder: &Path, work: impl FnOnce() -> T) -> T {
    let turn = File::open(folder).ok().filter(|folder| folder.lock().is_ok());
    let result = work();
    // A camera program that is being started shares our files for a moment, and would keep the lock.
    let _ = turn.map(|folder| folder.unlock());
    result
}

/// Decodes UTF-8, or the UTF-16 that a byte-order mark announces. Whatever is neither becomes U+FFFD,
/// and line ends become `\n`.
pub(crate) fn decode_text(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_clears_away_what_a_cut_off_one_has_left_and_nothing_else() {
        let folder = tempfile::tempdir().unwrap();
        let [abandoned, somebodys] = [".cubebot-a1B2c3", ".cubebot-notes.txt"].map(|name| folder.path().join(name));
        let under_way = temporary_in(folder.path()).unwrap();
        [&abandoned, &somebodys].into_iter().for_each(|path| fs::write(path, "half").unwrap());
        write_atomically(&folder.path().join("robot.toml"), b"whole").unwrap();
        assert_eq!([&abandoned, &somebodys, under_way.path()].map(Path::exists), [false, true, true]);
    }
}
