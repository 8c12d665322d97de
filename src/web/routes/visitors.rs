//! The routes for a day with visitors: their link, and the leaderboard.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use qrcode::{Color, QrCode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::app::site::Site;
use crate::config::file::Config;
use crate::config::web::{link, new_token};
use crate::error::{Code, Failure};
use crate::records::{Entry, Leaderboard};
use crate::settings::{self, Source};
use crate::web::server::request::{App, Body, blocking};
use crate::web::server::route::Route;

#[derive(Serialize, JsonSchema)]
struct Invitation {
    /// `null` while there is no visitors' token.
    url: Option<String>,
    /// The link's QR code, row by row, with `#` for a dark square.
    qr: Vec<String>,
    /// Whether another device can open it.
    networked: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Welcome {
    /// True makes a new link, and false leaves none. The old one stops working either way.
    open: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
enum Removal {
    Entry(Entry),
    /// Must be true.
    All(bool),
}

type Entries = Result<Json<Vec<Entry>>, Failure>;

pub(crate) fn routes(site: &Site) -> Vec<Route> {
    let shown = Arc::new(Leaderboard::new(&site.state_folder));
    let added = shown.clone();
    let removed = shown.clone();
    let show = async move || -> Entries { blocking(move || shown.entries().map(Json)).await };
    let add = async move |Body(entry): Body<Entry>| -> Entries { blocking(move || added.add(entry).map(Json)).await };
    let remove = move |body| remove(removed, body);
    vec![
        Route::get("visitors", "The visitors' link", invitation).gives::<Invitation>(),
        Route::post("visitors", "Makes or revokes the visitors' link", welcome)
            .takes::<Welcome>()
            .gives::<Invitation>(),
        Route::get("leaderboard", "The visitors' times, fastest first", show).gives::<Vec<Entry>>().for_visitors(),
        Route::post("leaderboard", "Adds a time", add).takes::<Entry>().gives::<Vec<Entry>>(),
        Route::post("leaderboard/remove", "Takes out one time, or all", remove)
            .takes::<Removal>()
            .gives::<Vec<Entry>>(),
    ]
}

async fn remove(board: Arc<Leaderboard>, Body(removal): Body<Removal>) -> Entries {
    let removed = blocking(move || match removal {
        Removal::Entry(entry) => board.remove(Some(entry)),
        Removal::All(true) => board.remove(None),
        Removal::All(false) => board.entries(),
    });
    removed.await.map(Json)
}

/// The name by which the owner has reached the robot is one that works on this network, unless it is the robot's own screen.
async fn invitation(State(app): State<App>, headers: HeaderMap) -> Json<Invitation> {
    let web = app.site.web();
    let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
    let host = host.filter(|host| !["localhost", "127.", "[::1]"].iter().any(|own| host.starts_with(own)));
    let address = host.map_or_else(|| web.public_address(), str::to_owned);
    let url = web.visitor_token.as_deref().map(|token| link(&address, Some(token)));
    let rows = |code: QrCode| {
        let row = |row: &[Color]| row.iter().map(|square| square.select('#', ' ')).collect();
        code.to_colors().chunks(code.width()).map(row).collect()
    };
    let qr = url.as_ref().and_then(|url| QrCode::new(url).ok()).map(rows).unwrap_or_default();
    Json(Invitation { url, qr, networked: !web.listen.ip().is_loopback() })
}

async fn welcome(
    State(app): State<App>,
    headers: HeaderMap,
    Body(Welcome { open }): Body<Welcome>,
) -> Result<Json<Invitation>, Failure> {
    let change = move |on_file: Option<Source>| {
        let source =
            on_file.ok_or_else(|| Failure::new(Code::State, "there is no config yet; set the robot up first"))?;
        Config::parse_fully(&source.edited(|document| match open {
            true => settings::set(document, "web.visitor_token", new_token()),
            false => settings::unset(document, "web.visitor_token"),
        })?)
    };
    let site = app.site.clone();
    blocking(move || site.save(change)).await?;
    Ok(invitation(State(app), headers).await)
}
