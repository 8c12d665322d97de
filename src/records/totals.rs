//! What all the runs come to: as totals, and as a table for a spreadsheet.

use std::collections::BTreeMap;

use jiff::Timestamp;
use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Serialize;

use super::record::Outcome;
use super::summary::Summary;

/// The method of a solve that names none.
const FASTEST: &str = "kociemba";

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Tally {
    pub solves: usize,
    /// Those that a camera has seen solved.
    pub solved: usize,
    /// Of those that went to their end at the usual speed, from a well scrambled cube.
    pub mean_ms: Option<u64>,
    pub best_ms: Option<u64>,
}

/// What some solves add up to.
#[derive(Clone, Copy, Default)]
struct Sum {
    solves: usize,
    solved: usize,
    timed: u64,
    total_ms: u64,
    best_ms: Option<u64>,
}

/// The sums of any number of runs, by whether they were simulated and by their method.
#[derive(Clone, Default)]
pub(super) struct Sums(BTreeMap<(bool, String), Sum>);

impl Sums {
    /// Only solves count, and not those of cubes that came solved.
    pub fn add(&mut self, run: &Summary) {
        if run.job != "solve" || run.came_solved {
            return;
        }
        let sum = self.0.entry((run.simulated, run.method.as_deref().unwrap_or(FASTEST).to_owned())).or_default();
        sum.solves += 1;
        sum.solved += usize::from(run.outcome == Some(Outcome::Solved));
        if matches!(run.outcome, Some(Outcome::Solved | Outcome::Done)) && run.speed_percent.is_none() && !run.was_easy
        {
            sum.timed += 1;
            sum.total_ms = sum.total_ms.saturating_add(run.ms);
            sum.best_ms = Some(sum.best_ms.map_or(run.ms, |best| best.min(run.ms)));
        }
    }

    /// Simulated solves do not count beside real ones. `runs` is how many runs have their records.
    pub fn totals(&self, runs: usize) -> Totals {
        let only_simulated = self.0.keys().all(|&(simulated, _)| simulated);
        let tally = |sum: &Sum| Tally {
            solves: sum.solves,
            solved: sum.solved,
            mean_ms: sum.total_ms.checked_div(sum.timed),
            best_ms: sum.best_ms,
        };
        let counted = self.0.iter().filter(|((simulated, _), _)| *simulated == only_simulated);
        let methods: BTreeMap<String, Tally> = counted.map(|((_, method), sum)| (method.clone(), tally(sum))).collect();
        let all = Tally {
            solves: methods.values().map(|tally| tally.solves).sum(),
            solved: methods.values().map(|tally| tally.solved).sum(),
            ..methods.get(FASTEST).copied().unwrap_or_default()
        };
        Totals { runs, all, methods }
    }
}

#[derive(Debug, Serialize, JsonSchema)]
pub(crate) struct Totals {
    /// How many runs have their records.
    pub runs: usize,
    /// The counts are of every method, and the times of the fastest alone.
    #[serde(flatten)]
    pub all: Tally,
    pub methods: BTreeMap<String, Tally>,
}

/// A time by this computer's clock and zone, to the second.
pub(crate) fn local_time(unix_s: u64) -> String {
    time_in(TimeZone::system(), unix_s)
}

fn time_in(zone: TimeZone, unix_s: u64) -> String {
    let time = Timestamp::from_second(unix_s as i64).unwrap_or_default();
    time.to_zoned_datetime(zone).strftime("%F %T").to_string()
}

/// A spreadsheet would take text that begins like a formula for one.
fn as_text(cell: String) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

/// One row a run. The byte-order mark tells Excel that it is UTF-8.
pub(crate) fn to_csv(summaries: impl IntoIterator<Item = Summary>) -> Vec<u8> {
    const HEAD: &str =
        "\u{feff}id,started,job,method,pattern,outcome,ms,speed_percent,came_solved,simulated,error,message\r\n";
    fn cell(value: &Option<impl ToString>) -> String {
        value.as_ref().map(ToString::to_string).unwrap_or_default()
    }
    let mut table = csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::from(HEAD));
    let zone = TimeZone::system();
    for run in summaries {
        let row = [
            run.id.to_string(),
            time_in(zone.clone(), run.started_unix_s),
            run.job.clone(),
            cell(&run.method),
            cell(&run.pattern),
            cell(&run.outcome),
            run.ms.to_string(),
            cell(&run.speed_percent),
            run.came_solved.to_string(),
            run.simulated.to_string(),
            cell(&run.error),
            cell(&run.message),
        ];
        table.write_record(row.map(as_text)).expect("memory takes any row");
    }
    table.into_inner().expect("memory takes any row")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve(method: Option<&str>, outcome: Outcome, ms: u64) -> Summary {
        Summary {
            job: "solve".into(),
            method: method.map(Into::into),
            outcome: Some(outcome),
            ms,
            ..Summary::default()
        }
    }

    #[test]
    fn only_like_solves_are_averaged() {
        let good = |ms| solve(Some("kociemba"), Outcome::Solved, ms);
        let runs = [
            good(20),
            solve(None, Outcome::Solved, 30),
            solve(None, Outcome::Failed, 1),
            solve(Some("cfop"), Outcome::Solved, 90),
            Summary { speed_percent: Some(10.0), ..good(200) },
            Summary { came_solved: true, ..good(2) },
            Summary { was_easy: true, ..good(2) },
            Summary { simulated: true, ..good(3) },
            Summary { job: "scan".into(), ..good(4) },
        ];
        let mut sums = Sums::default();
        runs.iter().for_each(|run| sums.add(run));
        let totals = sums.totals(0);
        assert_eq!(totals.all, Tally { solves: 6, solved: 5, mean_ms: Some(25), best_ms: Some(20) });
        assert_eq!(totals.methods["cfop"], Tally { solves: 1, solved: 1, mean_ms: Some(90), best_ms: Some(90) });
    }

    #[test]
    fn a_message_is_no_formula_and_no_second_row() {
        let run = Summary { message: Some("=SUM(A1),\"x\"\n+1".into()), ..solve(None, Outcome::Failed, 7) };
        let table = to_csv([run]);
        let rows: Vec<_> = csv::Reader::from_reader(&table[..]).into_records().map(Result::unwrap).collect();
        assert_eq!((rows.len(), &rows[0][6], &rows[0][11]), (1, "7", "'=SUM(A1),\"x\"\n+1"));
    }
}
