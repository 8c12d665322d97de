//! The page's files, built into the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

use super::request::App;

macro_rules! files {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &files![
    "index.html",
    "icon.svg",
    "camera.css",
    "cube.css",
    "editor.css",
    "frame.css",
    "history.css",
    "kiosk.css",
    "robot.css",
    "run.css",
    "setup.css",
    "shared.css",
    "stages.css",
    "style.css",
    "tuning.css",
    "tutor.css",
    "wizard.css",
    "actions.js",
    "api.js",
    "calibration.js",
    "camera.js",
    "checks.js",
    "clock.js",
    "colours.js",
    "commands.js",
    "config.js",
    "controls.js",
    "correct.js",
    "course.js",
    "cube3d.js",
    "diagram.js",
    "doctor.js",
    "dom.js",
    "drafts.js",
    "drag.js",
    "drawings.js",
    "editor.js",
    "camera-views.js",
    "faults.js",
    "follower.js",
    "gallery.js",
    "give.js",
    "grid.js",
    "hint.js",
    "history.js",
    "jobs.js",
    "jog.js",
    "keypad.js",
    "kiosk.js",
    "leaderboard.js",
    "lesson.js",
    "link.js",
    "first-solve.js",
    "main.js",
    "messages.js",
    "net.js",
    "notation.js",
    "painter.js",
    "parts.js",
    "plan.js",
    "plot.js",
    "proposals.js",
    "race.js",
    "lesson-on-robot.js",
    "record.js",
    "robot.js",
    "run.js",
    "setup.js",
    "slider.js",
    "solids.js",
    "source.js",
    "spots.js",
    "stages.js",
    "stop.js",
    "tints.js",
    "tuning.js",
    "tutor.js",
    "visitors.js",
    "wizard.js",
    "words.js",
];

/// The type of one of the page's files, or of a record's.
pub(crate) fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("jpg") => "image/jpeg",
        Some("png") => "image/png",
        Some("json") => "application/json",
        _ => "text/plain; charset=utf-8",
    }
}

pub(crate) fn routes() -> Router<App> {
    FILES.iter().fold(Router::new(), |router, &(name, text)| {
        // These two can carry scripts, so no stored file is ever served as either.
        let (path, media_type) = match name {
            "index.html" => ("", "text/html; charset=utf-8"),
            "icon.svg" => (name, "image/svg+xml"),
            _ => (name, media_type(name)),
        };
        router.route(&format!("/{path}"), get(async move || ([(CONTENT_TYPE, media_type)], text)))
    })
}
