//! `cubebot release`: makes the motors safe and slack, however the last program left them.

use serde_json::json;

use crate::cli::support::connection::Installed;
use crate::cli::support::output::{CommandResult, Output};
use crate::daemon::{self, Platform};

pub(crate) fn run(installed: Installed, out: &Output) -> CommandResult {
    daemon::release(&installed.load()?.description, &Platform::this_computer())?;
    out.answer(&json!({ "released": true }), || "The motors are slack.".to_owned());
    Ok(())
}
