//! Where logs go: the journal under systemd, otherwise standard error.

use std::io::{self, IsTerminal};
use std::os::fd::AsFd;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::layer::SubscriberExt;
use tracing_subscriber::util::SubscriberInitExt;

/// Starts logging; each step of `detail` adds a level, from warnings up.
pub(crate) fn start(detail: u8) {
    let level = [LevelFilter::WARN, LevelFilter::INFO, LevelFilter::DEBUG][usize::from(detail.min(2))];
    let journal = stderr_is_journal().then(tracing_journald::layer).and_then(Result::ok);
    let journal = journal.map(|layer| layer.with_field_prefix(Some("CUBEBOT".to_owned())));
    let stderr = journal.is_none().then(|| {
        tracing_subscriber::fmt::layer()
            .with_writer(io::stderr)
            .with_ansi(io::stderr().is_terminal())
            .with_target(false)
            .log_internal_errors(false)
    });
    tracing_subscriber::registry().with(level).with(journal).with(stderr).init();
}

/// systemd names the stream that it connected in `JOURNAL_STREAM`; a child whose output goes
/// elsewhere inherits the variable but not the stream.
fn stderr_is_journal() -> bool {
    let stream = rustix::fs::fstat(io::stderr().as_fd()).map(|stat| format!("{}:{}", stat.st_dev, stat.st_ino));
    stream.is_ok_and(|stream| std::env::var("JOURNAL_STREAM").is_ok_and(|named| named == stream))
}
