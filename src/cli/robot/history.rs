//! `cubebot history`: the stored runs, their times, and the share solved.

use std::io::Write;

use crate::cli::support::output::{CommandResult, Output};
use crate::cli::support::stored::{Records, summary};
use crate::daemon::RunReport;
use crate::error::{Code, Failure, printable};
use crate::records::{self, Tally};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// List only so many of the latest runs; the totals cover all
    #[arg(long, value_name = "N", default_value_t = 20)]
    last: usize,
    /// Print every run as a table for a spreadsheet
    #[arg(long, conflicts_with_all = ["last", "json"])]
    csv: bool,
    #[command(flatten)]
    records: Records,
}

fn tell(method: &str, tally: &Tally) -> String {
    let Tally { solves, solved, mean_ms, best_ms } = *tally;
    let seconds = |ms: u64| ms as f64 / 1e3;
    let times = |(mean, best)| format!(", in {:.1} s on average and {:.1} s at best", seconds(mean), seconds(best));
    let times = mean_ms.zip(best_ms).map(times).unwrap_or_default();
    let method = printable(method);
    format!("Solved {solved} of {solves} ({}%) by {method}{times}.", 100 * solved / solves)
}

pub(crate) fn run(args: Args, out: &Output) -> CommandResult {
    let archive = args.records.archive();
    if args.csv {
        let written = std::io::stdout().write_all(&records::to_csv(archive.summaries()));
        return written.map_err(|error| Failure::new(Code::Failed, format!("the table cannot be written: {error}")));
    }
    let read = |id| records::read(&archive.folder_of(id)).inspect_err(|damage| out.note(&damage.message)).ok();
    let runs: Vec<RunReport> = archive.ids().into_iter().filter_map(read).map(RunReport::from).collect();
    for run in &runs[runs.len().saturating_sub(args.last)..] {
        out.answer(run, || format!("{}  {}", records::local_time(run.started_unix_s), summary(run)));
    }
    let totals = archive.totals();
    out.answer(&totals, || match totals.methods.is_empty() {
        true => "No solves are stored yet.".to_owned(),
        false => totals.methods.iter().map(|(method, tally)| tell(method, tally)).collect::<Vec<_>>().join("\n"),
    });
    Ok(())
}
