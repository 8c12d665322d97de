//! Large tables on disk: one checksummed file for each cost model and size.
//!
//! A file appears whole or not at all, and is never changed afterwards. One that fails any check
//! counts as missing. Saving clears away other formats, unfinished files and the least recently used.

use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use bytemuck::{Pod, Zeroable};
use memmap2::{Advice, MmapMut};
use xxhash_rust::xxh3::Xxh3;

use super::build::Tables;
use super::table::{Summary, Table};

/// Raise this with any change to keys, hashing, entries or the header.
const FORMAT: u64 = 5;
const MAGIC: [u8; 8] = *b"cubebotT";
const PREFIX: &str = "tables-v";
const UNFINISHED: &str = "tables-unfinished";
/// Face turns and a robot, with room to compare two more settings without rebuilding.
const FILES_KEPT: usize = 4;
/// Written and flushed at a time, so that a cancel does not wait for a slow card.
const CHUNK_BYTES: usize = 16 << 20;

/// How long a save waits before it tries the folder's lock again.
const LOCK_RETRY: Duration = Duration::from_millis(20);

/// Two cache lines, which keeps the buckets behind it aligned.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    /// Of everything after it.
    checksum: u64,
    magic: [u8; 8],
    format: u64,
    model: u64,
    phases: [Extent; 2],
    unused: [u64; 6],
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Extent {
    bytes: u64,
    summary: Summary,
}

/// The place of one pair of tables.
pub(in crate::solve) struct Store {
    folder: PathBuf,
    pub path: PathBuf,
    model: u64,
    /// A longer file is not these tables, and is not read.
    most_bytes: u64,
}

impl Store {
    pub fn new(folder: PathBuf, model: u64, memory_mb: u32) -> Store {
        let path = folder.join(format!("{PREFIX}{FORMAT}-{model:016x}-{memory_mb}mb.bin"));
        Store { path, folder, model, most_bytes: (u64::from(memory_mb) + 1) << 20 }
    }

    /// Reads the tables, if they are there and intact.
    pub fn load(&self) -> Option<Tables> {
        let file = self.path.is_file().then(|| File::open(&self.path).ok())??;
        let tables = self.read(&file);
        if tables.is_some() {
            // This marks the file as used, so that it is the last to be cleared away.
            let _ = file.set_modified(SystemTime::now());
        } else {
            tracing::warn!("{} is damaged, and is not used until it is built again", self.path.display());
        }
        tables
    }

    /// The tables are copied, not mapped: a mapped file that is cut short, or whose card fails, would
    /// kill the process at its next look-up.
    fn read(&self, mut file: &File) -> Option<Tables> {
        let length = file.metadata().ok()?.len();
        let mut memory = MmapMut::map_anon(usize::try_from(length).ok().filter(|_| length <= self.most_bytes)?).ok()?;
        let _ = memory.advise(Advice::HugePage);
        file.read_exact(&mut memory).ok()?;
        let memory = Arc::new(memory.make_read_only().ok()?);
        let (header, body) = memory.split_at_checked(size_of::<Header>())?;
        let header: Header = bytemuck::pod_read_unaligned(header);
        if (header.magic, header.format, header.model) != (MAGIC, FORMAT, self.model)
            || header.checksum != checksum(&header, &[body])
        {
            return None;
        }
        let mut end = size_of::<Header>();
        let [phase_1, phase_2] = header.phases.map(|extent| {
            let start = end;
            end = start.checked_add(extent.bytes.try_into().ok()?)?;
            Table::within(memory.clone(), start..end, extent.summary)
        });
        Some(Tables { phase_1: phase_1?, phase_2: phase_2? })
    }

    /// Writes the tables; a cancel gives `Interrupted`.
    pub fn save(&self, tables: &Tables, cancel: &AtomicBool) -> io::Result<()> {
        let go_on =
            || if cancel.load(Ordering::Relaxed) { Err(io::Error::from(io::ErrorKind::Interrupted)) } else { Ok(()) };
        fs::create_dir_all(&self.folder)?;
        // With one writer at a time, the unfinished file can have one name, and a killed build
        // leaves at most that behind. A file system without locks still has the checksum.
        let folder = File::open(&self.folder)?;
        while let Err(TryLockError::WouldBlock) = folder.try_lock() {
            go_on()?;
            std::thread::sleep(LOCK_RETRY);
        }
        self.make_room()?;
        let unfinished = self.folder.join(UNFINISHED);
        let saved = self.write(&unfinished, tables, go_on).and_then(|()| fs::rename(&unfinished, &self.path));
        if saved.is_err() {
            let _ = fs::remove_file(&unfinished);
        }
        saved.and_then(|()| folder.sync_all())
    }

    fn write(&self, path: &Path, tables: &Tables, go_on: impl Fn() -> io::Result<()>) -> io::Result<()> {
        let tables = [&tables.phase_1, &tables.phase_2];
        let extent = |table: &Table| Extent { bytes: table.bytes().len() as u64, summary: table.summary };
        let mut header =
            Header { magic: MAGIC, format: FORMAT, model: self.model, phases: tables.map(extent), ..Header::zeroed() };
        header.checksum = checksum(&header, &tables.map(Table::bytes));
        let mut file = File::create_new(path)?;
        file.write_all(bytemuck::bytes_of(&header))?;
        for chunk in tables.iter().flat_map(|table| table.bytes().chunks(CHUNK_BYTES)) {
            go_on()?;
            file.write_all(chunk)?;
            file.sync_data()?;
        }
        file.sync_all()
    }

    fn make_room(&self) -> io::Result<()> {
        let current = format!("{PREFIX}{FORMAT}-");
        let mut usable = Vec::new();
        for entry in fs::read_dir(&self.folder)?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_tables = name.starts_with(PREFIX) && name.ends_with(".bin");
            if is_tables && name.starts_with(&current) && entry.path() != self.path {
                usable.push((Reverse(entry.metadata().and_then(|about| about.modified()).ok()), entry.path()));
            } else if is_tables || name == UNFINISHED {
                let _ = fs::remove_file(entry.path());
            }
        }
        usable.sort();
        for (_, path) in usable.iter().skip(FILES_KEPT - 1) {
            let _ = fs::remove_file(path);
        }
        Ok(())
    }
}

fn checksum(header: &Header, body: &[&[u8]]) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(&bytemuck::bytes_of(header)[size_of::<u64>()..]);
    body.iter().for_each(|part| hasher.update(part));
    hasher.digest()
}
