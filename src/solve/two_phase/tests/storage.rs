//! Building, saving and loading large tables, and what happens when that goes wrong.

use std::fs;
use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime};

use super::mechanisms::turntable;
use super::{REFERENCE_MS, rng};
use crate::cube::Cube;
use crate::solve::two_phase::tables::build::BuildError;
use crate::solve::two_phase::{Costs, Engine, Limits, TableOptions};

fn open(costs: Costs, folder: &Path, memory_mb: u32) -> Engine {
    Engine::new(costs, TableOptions { folder: Some(folder.to_owned()), memory_mb: Some(memory_mb) })
}

fn built(folder: &Path, memory_mb: u32) -> Engine {
    let engine = open(Costs::face_turns(), folder, memory_mb);
    engine.build_tables(2, &|_| (), &AtomicBool::new(false)).unwrap();
    engine
}

fn is_on_disk(folder: &Path, memory_mb: u32) -> bool {
    open(Costs::face_turns(), folder, memory_mb).has_large_tables()
}

#[test]
fn saved_tables_search_as_fresh_ones_and_only_for_their_costs_and_size() {
    let folder = tempfile::tempdir().unwrap();
    let fresh = built(folder.path(), 8);
    let loaded = open(Costs::face_turns(), folder.path(), 8);
    assert!(loaded.table_bytes().is_some_and(|bytes| bytes <= 8 << 20));
    let cube = Cube::random(&mut rng(1));
    let limits = Limits::new().nodes(200_000);
    assert_eq!(fresh.search(&cube, 0, &limits), loaded.search(&cube, 0, &limits));
    assert!(!is_on_disk(folder.path(), 9));
    let robot = open(turntable(REFERENCE_MS), folder.path(), 8);
    assert!(!robot.has_large_tables());

    robot.build_tables(1, &|_| (), &AtomicBool::new(false)).unwrap();
    fs::copy(robot.table_file().unwrap(), folder.path().join("copy")).unwrap();
    fs::rename(folder.path().join("copy"), fresh.table_file().unwrap()).unwrap();
    assert!(!is_on_disk(folder.path(), 8));
}

#[test]
fn a_damaged_file_counts_as_missing_and_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = built(folder.path(), 8).table_file().unwrap().to_owned();
    let intact = fs::read(&path).unwrap();
    let flipped = |at: usize| [&intact[..at], &[intact[at] ^ 1], &intact[at + 1..]].concat();
    let cut = [0, 100, intact.len() / 2].map(|length| intact[..length].to_vec());
    let flips = [0, 8, 16, 32, 48, 56, intact.len() / 2, intact.len() - 1].map(flipped);
    for damaged in cut.into_iter().chain(flips).chain([[&intact[..], b"more"].concat()]) {
        fs::write(&path, damaged).unwrap();
        assert!(!is_on_disk(folder.path(), 8));
    }
    built(folder.path(), 8);
    assert!(is_on_disk(folder.path(), 8));
}

#[test]
fn a_file_that_is_cut_under_a_running_engine_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let fresh = built(folder.path(), 8);
    let loaded = open(Costs::face_turns(), folder.path(), 8);
    fs::write(loaded.table_file().unwrap(), "").unwrap();
    let cube = Cube::random(&mut rng(1));
    let limits = Limits::new().nodes(200_000);
    assert_eq!(loaded.search(&cube, 0, &limits), fresh.search(&cube, 0, &limits));
}

#[test]
fn saving_clears_away_what_is_outdated_or_least_used_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let stale = ["tables-v0-0123456789abcdef-256mb.bin", "tables-unfinished"].map(|name| folder.path().join(name));
    let foreign = folder.path().join("tables.txt");
    stale.iter().chain([&foreign]).for_each(|path| fs::write(path, "x").unwrap());
    for memory_mb in 8..12 {
        let file = fs::File::open(built(folder.path(), memory_mb).table_file().unwrap()).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(memory_mb.into())).unwrap();
    }
    assert!(is_on_disk(folder.path(), 8));
    built(folder.path(), 12);
    assert_eq!([8, 9, 10, 11, 12].map(|mb| is_on_disk(folder.path(), mb)), [true, false, true, true, true]);
    assert!(foreign.exists() && !stale.iter().any(|path| path.exists()));
}

#[test]
fn tables_that_cannot_be_saved_still_serve() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let engine = built(&not_a_folder.path().join("tables"), 8);
    assert!(engine.has_large_tables() && engine.table_file().is_none());
}

#[test]
fn a_cancelled_build_leaves_nothing_and_searches_go_on_beside_a_build() {
    let folder = tempfile::tempdir().unwrap();
    let engine = open(turntable(REFERENCE_MS), folder.path(), 16);
    let cancel = AtomicBool::new(false);
    let cancelled = engine.build_tables(2, &|done| cancel.store(done > 0.0, Ordering::Relaxed), &cancel);
    assert!(matches!(cancelled, Err(BuildError::Cancelled)) && !engine.has_large_tables());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);

    let cube = Cube::random(&mut rng(2));
    let reports = Mutex::new(Vec::new());
    let search_meanwhile = |done: f32| {
        assert!(cube.after(engine.search(&cube, 0, &Limits::new().nodes(0)).moves()).is_solved());
        reports.lock().unwrap().push(done);
    };
    engine.build_tables(1, &search_meanwhile, &AtomicBool::new(false)).unwrap();
    let reports = reports.into_inner().unwrap();
    assert!(engine.has_large_tables() && reports.len() > 3 && reports.is_sorted() && reports.last() == Some(&1.0));
}
