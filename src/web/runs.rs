//! The routes to stored runs.

use std::fs;
use std::io;

use axum::extract::{Path, State};
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use serde_json::{Value, json};

use super::api::{App, blocking};
use super::assets::media_type;
use crate::failure::Failure;
use crate::files;
use crate::pipeline::{Archive, Record};

const MAX_LISTED: usize = 500;
/// The most that is read for one answer.
const MAX_BYTES: u64 = 32 << 20;

pub(super) fn routes() -> Router<App> {
    Router::new()
        .route("/api/runs", get(list))
        .route("/api/runs/{id}/download", get(download))
        .route("/api/runs/{id}/{file}", get(file))
}

fn missing(cause: impl std::fmt::Display) -> Failure {
    Failure::new("not-found", format!("no such run or file is stored: {cause}"))
}

/// Newest first. A damaged record is left out.
async fn list(State(app): State<App>) -> Result<Json<Vec<Value>>, Failure> {
    let summary = |Record { id, job, simulated, started_unix_s, outcome, error, message, ms, .. }| {
        json!({
            "id": id, "job": job, "simulated": simulated, "started_unix_s": started_unix_s,
            "outcome": outcome, "error": error, "message": message, "ms": ms,
        })
    };
    blocking(move || {
        let archive = &app.controller.archive;
        let records = archive
            .ids()
            .into_iter()
            .rev()
            .take(MAX_LISTED)
            .filter_map(|id| Archive::read(&archive.folder_of(id)).ok());
        Ok(Json(records.map(summary).collect()))
    })
    .await
}

async fn file(State(app): State<App>, Path((id, name)): Path<(String, String)>) -> Result<impl IntoResponse, Failure> {
    let folder = app.controller.archive.folder_of(id.parse().map_err(missing)?);
    let path = Archive::file_in(&folder, &name).ok_or_else(|| missing("that is no plain file name"))?;
    let bytes = blocking(move || files::read_at_most(&path, MAX_BYTES).map_err(missing)).await?;
    Ok(([(CONTENT_TYPE, media_type(&name))], bytes))
}

/// The run's folder as a tar file, which `cubebot replay` takes once it is unpacked.
async fn download(State(app): State<App>, Path(id): Path<String>) -> Result<impl IntoResponse, Failure> {
    let id: u64 = id.parse().map_err(missing)?;
    let pack = move || -> io::Result<Vec<u8>> {
        let (mut tar, mut size) = (tar::Builder::new(Vec::new()), 0);
        for entry in fs::read_dir(app.controller.archive.folder_of(id))? {
            let entry = entry?;
            size += entry.metadata()?.len();
            if size <= MAX_BYTES && entry.file_type()?.is_file() {
                tar.append_path_with_name(
                    entry.path(),
                    std::path::Path::new(&format!("run-{id}")).join(entry.file_name()),
                )?;
            }
        }
        tar.into_inner()
    };
    let bytes = blocking(move || pack().map_err(missing)).await?;
    let headers = [
        (CONTENT_TYPE, "application/x-tar".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=run-{id}.tar")),
    ];
    Ok((headers, bytes))
}
