//! The routes to stored runs.

use std::io::ErrorKind;

use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::access::Role;
use crate::daemon::RunReport;
use crate::error::{Code, Failure};
use crate::files;
use crate::records::{self, Summary, Totals};
use crate::web::server::assets::media_type;
use crate::web::server::download::tar_of;
use crate::web::server::request::{App, Caller, blocking};
use crate::web::server::route::Route;

pub(crate) const MAX_DOWNLOADS: u32 = 4;
const MAX_LISTED: usize = 500;
/// The largest file that is sent by itself.
const MAX_BYTES: u64 = 32 << 20;

#[derive(Serialize, JsonSchema)]
struct StoredRun {
    #[serde(flatten)]
    run: RunReport,
    /// None while it is under way.
    files: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct RunPath {
    id: String,
}

#[derive(Deserialize, JsonSchema)]
struct FilePath {
    id: String,
    file: String,
}

pub(crate) fn routes() -> Vec<Route> {
    let routes = [
        Route::get("runs", "The latest 500 runs in brief, newest first", list),
        Route::get("runs.csv", "Every run, as a table for a spreadsheet", table),
        Route::get("totals", "Counts and times of all solves, by method", totals),
        Route::get("runs/{id}", "One run, under way or stored", one),
        Route::get("runs/{id}/download", "All of a run's files, as a tar file", download),
        Route::get("runs/{id}/{file}", "One of a run's files", file),
    ];
    routes.map(Route::for_visitors).into()
}

/// Which of a run's files somebody may have, by their names.
fn files_for(caller: &Caller) -> fn(&str) -> bool {
    match caller.role {
        Role::Owner => |_| true,
        Role::Visitor => records::is_for_visitors,
    }
}

fn missing(cause: impl std::fmt::Display) -> Failure {
    Failure::new(Code::NotFound, format!("no such run or file is stored: {cause}"))
}

/// Newest first. A damaged record is left out.
async fn list(State(app): State<App>) -> Result<Json<Vec<Summary>>, Failure> {
    blocking(move || Ok(Json(app.controller.archive.kept().into_iter().rev().take(MAX_LISTED).collect()))).await
}

async fn table(State(app): State<App>) -> Result<Response, Failure> {
    // The table of a long life takes tens of megabytes to make, so only one is made at a time.
    let one_at_a_time = app.downloads.clone().acquire_many_owned(MAX_DOWNLOADS).await;
    let table = blocking(move || {
        let _held = one_at_a_time;
        Ok(records::to_csv(app.controller.archive.summaries()))
    });
    let table = table.await?;
    Ok(([(CONTENT_TYPE, "text/csv; charset=utf-8"), (CONTENT_DISPOSITION, "attachment; filename=runs.csv")], table)
        .into_response())
}

async fn totals(State(app): State<App>) -> Result<Json<Totals>, Failure> {
    blocking(move || Ok(Json(app.controller.archive.totals()))).await
}

async fn one(
    State(app): State<App>,
    Extension(caller): Extension<Caller>,
    Path(RunPath { id }): Path<RunPath>,
) -> Result<Json<StoredRun>, Failure> {
    let id = id.parse().map_err(missing)?;
    let status = app.controller.status();
    let latest = status.run.into_iter().chain(status.last_run).find(|run| run.id == id);
    let folder = app.controller.archive.folder_of(id);
    blocking(move || {
        let names =
            folder.read_dir().into_iter().flatten().flatten().filter_map(|file| file.file_name().into_string().ok());
        let mut files: Vec<String> = names.filter(|name| records::file_in(&folder, name).is_some()).collect();
        files.retain(|name| files_for(&caller)(name));
        files.sort();
        let run = match latest {
            Some(run) => run,
            None if files.is_empty() => return Err(missing(format!("there is no run {id}"))),
            None => records::read(&folder)?.into(),
        };
        Ok(Json(StoredRun { run, files }))
    })
    .await
}

async fn file(
    State(app): State<App>,
    Extension(caller): Extension<Caller>,
    Path(FilePath { id, file: name }): Path<FilePath>,
) -> Result<Response, Failure> {
    let folder = app.controller.archive.folder_of(id.parse().map_err(missing)?);
    let path = records::file_in(&folder, &name).ok_or_else(|| missing("that is no plain file name"))?;
    if !files_for(&caller)(&name) {
        caller.role.must_be_owner()?;
    }
    let refuse = |error: std::io::Error| match error.kind() {
        ErrorKind::FileTooLarge => Failure::new(Code::Limit, format!("{error}; the run's download has it")),
        _ => missing(error),
    };
    let bytes = blocking(move || files::read_at_most(&path, MAX_BYTES).map_err(refuse)).await?;
    Ok(([(CONTENT_TYPE, media_type(&name))], bytes).into_response())
}

/// The run's folder as a tar file, which `cubebot replay` takes once it is unpacked.
async fn download(
    State(app): State<App>,
    Extension(caller): Extension<Caller>,
    Path(RunPath { id }): Path<RunPath>,
) -> Result<Response, Failure> {
    let id: u64 = id.parse().map_err(missing)?;
    let folder = app.controller.archive.folder_of(id);
    let folder = blocking(move || folder.read_dir().map(|_| folder).map_err(missing)).await?;
    let turn = app.downloads.acquire_owned().await.map_err(missing)?;
    let headers = [
        (CONTENT_TYPE, "application/x-tar".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=run-{id}.tar")),
    ];
    Ok((headers, tar_of(folder, format!("run-{id}"), files_for(&caller), turn)).into_response())
}
