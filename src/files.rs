//! Where cubebot keeps its files, and how it reads and replaces them safely.

use std::env;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};

/// Where the service keeps its run records.
pub(crate) const SERVICE_STATE: &str = "/var/lib/cubebot";

/// The folder for run records.
pub(crate) fn state_folder() -> PathBuf {
    folder("STATE_DIRECTORY", SERVICE_STATE, "XDG_STATE_HOME", ".local/state")
}

/// The folder for search tables.
pub(crate) fn cache_folder() -> PathBuf {
    folder("CACHE_DIRECTORY", "/var/cache/cubebot", "XDG_CACHE_HOME", ".cache")
}

/// A folder that lasts until the next boot, where systemd gives one.
pub(crate) fn runtime_folder() -> Option<PathBuf> {
    env::split_paths(&env::var_os("RUNTIME_DIRECTORY")?).next()
}

/// The service's own user gets the service's folder, also outside systemd.
fn folder(systemd: &str, service: &str, xdg: &str, under_home: &str) -> PathBuf {
    let user = rustix::process::getuid().as_raw();
    let set = |name: &str| env::var_os(name).filter(|value| !value.is_empty());
    set(systemd)
        .and_then(|folders| env::split_paths(&folders).next())
        .or_else(|| fs::metadata(service).is_ok_and(|folder| folder.uid() == user).then(|| service.into()))
        .or_else(|| set(xdg).map(|base| Path::new(&base).join("cubebot")))
        .or_else(|| set("HOME").map(|home| Path::new(&home).join(under_home).join("cubebot")))
        .unwrap_or_else(|| env::temp_dir().join(format!("cubebot-{user}")))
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

/// Replaces a file so that a power cut leaves either the old one or the new one. A link is
/// followed, and the file keeps its permissions and, where allowed, its owner.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut new = tempfile::Builder::new().prefix(".cubebot-").tempfile_in(folder)?;
    new.write_all(bytes)?;
    let old = fs::metadata(&path).ok();
    if let Some(old) = &old {
        // Only root may give a file away; anyone else ends up owning the new one.
        let _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
    }
    new.as_file().set_permissions(old.map_or(fs::Permissions::from_mode(0o644), |old| old.permissions()))?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    File::open(folder)?.sync_all()
}

/// Decodes text as editors save it: UTF-8 with or without a byte-order mark, UTF-16 with one, or
/// else Latin-1. Line ends become `\n`.
pub(crate) fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |rest: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&rest.as_chunks().0.iter().map(|&pair| unit(pair)).collect::<Vec<_>>())
    };
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
        },
    };
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}
