use std::fs;
use std::path::Path;

use tempfile::TempDir;

use super::*;
use crate::settings::Whole;

const THREE: RecordSettings = RecordSettings { keep_runs: Whole(3), keep_mb: 1.0 };

fn record(outcome: Outcome, simulated: bool) -> Record {
    Record { version: VERSION, id: 1, outcome: Some(outcome), simulated, ..Record::default() }
}

fn begin(archive: &Archive, simulated: bool) -> Draft {
    archive.begin(Record { id: archive.new_id(), ..record(Outcome::Failed, simulated) }, THREE).unwrap()
}

fn save(archive: &Archive, simulated: bool, bytes: usize) -> u64 {
    let draft = begin(archive, simulated);
    let record = Record { id: draft.id, ..record(Outcome::Done, simulated) };
    archive.finish(draft, &record, &[(FrameUse::Check.file_name(1), vec![0; bytes].into())], THREE).unwrap();
    assert_eq!(read(&archive.folder_of(record.id)).as_ref(), Ok(&record));
    record.id
}

fn archive() -> (TempDir, Archive) {
    let folder = TempDir::new().unwrap();
    let archive = Archive::new(folder.path());
    (folder, archive)
}

#[test]
fn records_are_bounded_by_count_and_by_size() {
    let (_folder, archive) = archive();
    assert_eq!([10; 5].map(|bytes| save(&archive, false, bytes)), [1, 2, 3, 4, 5]);
    assert_eq!(archive.ids(), [3, 4, 5]);
    assert_eq!([600_000; 2].map(|bytes| save(&archive, false, bytes)), [6, 7]);
    assert_eq!(archive.ids(), [7]);
}

#[test]
fn simulated_runs_push_out_only_simulated_ones() {
    let (_folder, archive) = archive();
    assert_eq!([false, true, true, true, true].map(|simulated| save(&archive, simulated, 10)), [1, 2, 3, 4, 5]);
    assert_eq!(archive.ids(), [1, 3, 4, 5]);
}

#[test]
fn a_folder_that_is_not_all_ours_is_kept_whole_and_takes_no_room() {
    let (_folder, archive) = archive();
    let [_, film, damaged] = [10; 3].map(|bytes| archive.folder_of(save(&archive, false, bytes)));
    fs::File::create(film.join("02-best.jpg")).unwrap().set_len(250_000_000).unwrap();
    fs::write(damaged.join("record.json"), "{").unwrap();
    save(&archive, false, 10);
    assert_eq!(archive.ids(), [1, 2, 3, 4]);
    assert_eq!([10; 3].map(|bytes| save(&archive, false, bytes)), [5, 6, 7]);
    assert_eq!((archive.ids(), fs::read_dir(film).unwrap().count()), (vec![2, 3, 5, 6, 7], 3));
}

#[test]
fn a_run_has_its_number_from_the_start_and_a_record_if_it_is_killed() {
    let (_folder, archive) = archive();
    let [killed, running] = [(); 2].map(|()| begin(&archive, false));
    assert_eq!((killed.id, running.id, archive.ids()), (1, 2, vec![]));
    drop(killed);
    archive.recover();
    assert_eq!(archive.ids(), [1]);
    assert_eq!(read(&archive.folder_of(1)).unwrap().outcome, Some(Outcome::Failed));
    assert_eq!(save(&archive, false, 10), 3);
}

#[test]
fn names_cannot_leave_their_folder() {
    for name in ["", "..", "../x", "/etc/passwd", "a/b", ".unfinished", "a\0"] {
        assert_eq!(file_in(Path::new("runs/1"), name), None, "{name:?}");
    }
    assert_eq!(file_in(Path::new("runs/1"), "03-U.jpg"), Some("runs/1/03-U.jpg".into()));
}

#[test]
fn no_number_is_given_twice_when_records_are_not_kept_or_are_deleted() {
    let (folder, archive) = archive();
    let restarted = || Archive::new(folder.path());
    assert_eq!([archive.new_id(), restarted().new_id(), save(&archive, false, 10)], [1, 2, 3]);
    fs::remove_dir_all(archive.folder()).unwrap();
    assert_eq!(restarted().new_id(), 4);
    // Release 0.1 left only the summaries.
    fs::remove_file(folder.path().join("last-run-id")).unwrap();
    archive.count(&Record { id: 90, ..record(Outcome::Done, false) }).unwrap();
    assert_eq!(restarted().new_id(), 91);
}

#[test]
fn totals_follow_the_file_of_past_runs_as_it_grows_tears_and_is_replaced() {
    let (folder, archive) = archive();
    let ledger = folder.path().join("past-runs.jsonl");
    let count = |id| archive.count(&Record { id, job: "solve".into(), ..record(Outcome::Solved, false) }).unwrap();
    let solved = || {
        assert_eq!(archive.totals().all, Archive::new(folder.path()).totals().all);
        archive.totals().all.solved
    };
    [1, 2, 2].into_iter().for_each(count);
    assert_eq!(solved(), 2);
    count(3);
    let whole = fs::read(&ledger).unwrap();
    fs::write(&ledger, &whole[..whole.len() - 9]).unwrap();
    assert_eq!(solved(), 2);
    count(4);
    assert_eq!(solved(), 3);
    fs::remove_file(&ledger).unwrap();
    count(5);
    assert_eq!(solved(), 1);
}
