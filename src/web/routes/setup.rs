//! The routes of set-up: what there is to choose from, what the doctor finds, and the first checks as a dialogue.

use std::cell::RefCell;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use axum::Json;
use axum::extract::State;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use crate::config::file::Config;
use crate::config::presets::PRESETS;
use crate::daemon::doctor::{Row, examine};
use crate::daemon::jobs::first_checks::{Person, Question, stands_still};
use crate::error::{Code, Failure};
use crate::hardware::usb;
use crate::hardware::{Cause, StopSignal};
use crate::settings::Source;
use crate::sync::lock;
use crate::web::server::request::{Accepted, App, Body, accepted, blocking};
use crate::web::server::route::Route;

/// A page that has been closed must not keep the robot for ever.
const PATIENCE: Duration = Duration::from_secs(600);

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Reply {
    Yes,
    No,
    /// The joint did not move at all.
    Still,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Answer {
    /// That of the question, so that a second tap does not answer the next one.
    number: u64,
    answer: Reply,
}

#[derive(Clone, Serialize, JsonSchema)]
struct Open {
    number: u64,
    /// `ready`, `direction` or `write`.
    kind: &'static str,
    text: String,
}

/// The latest checks.
#[derive(Clone, Default, Serialize, JsonSchema)]
struct Dialogue {
    running: bool,
    told: Vec<String>,
    question: Option<Open>,
    /// `button` or `stop`, while they wait for that to be pressed.
    awaits: Option<&'static str>,
    /// Once they have ended well: each setting that had to change, and whether those were written.
    changes: Option<Vec<String>>,
    written: bool,
    failure: Option<Failure>,
    #[serde(skip)]
    asked: u64,
    #[serde(skip)]
    reply: Option<Reply>,
}

#[derive(Clone, Default)]
struct OnThePage(Arc<Mutex<Dialogue>>);

impl Person for OnThePage {
    fn tell(&mut self, text: &str) {
        lock(&self.0).told.push(text.to_owned());
    }

    fn ask(&mut self, question: Question, stop: &StopSignal) -> Result<bool, Failure> {
        let kind = match question {
            Question::Ready => "ready",
            Question::WentForward(_) => "direction",
            Question::Write => "write",
        };
        let mut dialogue = lock(&self.0);
        let began = Instant::now();
        dialogue.asked += 1;
        dialogue.question = Some(Open { number: dialogue.asked, kind, text: question.to_string() });
        dialogue.reply = None;
        drop(dialogue);
        while began.elapsed() < PATIENCE {
            stop.check()?;
            let reply = lock(&self.0).reply.take();
            match (reply, question) {
                (Some(Reply::Still), Question::WentForward(joint)) => return Err(stands_still(joint)),
                (Some(reply), _) => return Ok(reply == Reply::Yes),
                (None, _) => thread::sleep(Duration::from_millis(20)),
            }
        }
        Err(Failure::new(Code::Stopped, "nobody has answered for ten minutes; begin again"))
    }

    fn is_present(&self) -> bool {
        true
    }

    fn has_stop(&self) -> bool {
        true
    }

    fn awaited(&mut self, stop: Option<Cause>) {
        lock(&self.0).awaits = stop.map(|cause| if cause == Cause::Button { "button" } else { "stop" });
    }
}

pub(crate) fn routes() -> Vec<Route> {
    let read = OnThePage::default();
    let begun = read.clone();
    let answered = read.clone();
    vec![
        Route::get("setup", "The presets, and the boards and cameras that are plugged in", async || {
            blocking(choices).await
        }),
        Route::get("doctor", "What the robot lacks, and how to mend it", doctor).gives::<Vec<Row>>(),
        Route::get("checks", "How the first checks stand", async move || Json(lock(&read.0).clone()))
            .gives::<Dialogue>(),
        Route::post("checks", "Begins the first checks: the stop, each joint, the camera", move |app| {
            begin(begun, app)
        }),
        Route::post("checks/answer", "Answers their question", move |body| answer(answered, body)).takes::<Answer>(),
    ]
}

fn choices() -> Result<Json<Value>, Failure> {
    let mut pi_camera = None;
    let presets = PRESETS.into_iter().map(|(name, text)| {
        let robot = Config::parse(&Source::new(name, text))?.description;
        pi_camera =
            pi_camera.take().or(robot.cameras.iter().map(|it| it.command.clone()).find(|command| !command.is_empty()));
        let about: Vec<&str> = text.lines().map_while(|line| line.strip_prefix("# ")).collect();
        Ok(json!({ "name": name, "about": about.join(" "), "mechanism": robot.mechanism().name }))
    });
    let presets = presets.collect::<Result<Vec<Value>, Failure>>()?;
    let boards = usb::boards(Path::new("/"));
    let webcams = usb::webcams(Path::new("/"));
    Ok(Json(json!({ "presets": presets, "boards": boards, "webcams": webcams, "pi_camera": pi_camera })))
}

async fn doctor(State(App { site, .. }): State<App>) -> Result<Json<Vec<Row>>, Failure> {
    blocking(move || {
        let rows = RefCell::new(Vec::new());
        let loaded = Config::load(&site.file).map(|config| config.description);
        examine(&site.file, loaded.map_err(Failure::from), || Ok(Some(site.desk.status())), &|row| {
            rows.borrow_mut().push(row)
        });
        Ok(Json(rows.into_inner()))
    })
    .await
}

async fn begin(mut person: OnThePage, State(App { site, .. }): State<App>) -> Accepted {
    let (sender, mut begun) = mpsc::unbounded_channel();
    thread::spawn(move || {
        let shared = person.0.clone();
        let mut is_ours = false;
        let found = site.check(&mut person, || {
            let mut dialogue = lock(&shared);
            *dialogue = Dialogue { running: true, asked: dialogue.asked, ..Dialogue::default() };
            is_ours = true;
            let _ = sender.send(Ok(()));
        });
        if !is_ours {
            return drop(sender.send(found.map(drop)));
        }
        let mut dialogue = lock(&shared);
        dialogue.running = false;
        dialogue.question = None;
        match found {
            Ok(findings) => (dialogue.changes, dialogue.written) = (Some(findings.changes), findings.written),
            Err(failure) => dialogue.failure = Some(failure),
        }
    });
    begun.recv().await.unwrap_or_else(|| Err(Failure::new(Code::Bug, "the checks could not begin"))).map(accepted)
}

async fn answer(person: OnThePage, Body(Answer { number, answer }): Body<Answer>) -> Accepted {
    let mut dialogue = lock(&person.0);
    let stale = || Failure::new(Code::State, "that question is no longer open");
    dialogue.question.take_if(|open| open.number == number).ok_or_else(stale)?;
    dialogue.reply = Some(answer);
    Ok(accepted(()))
}
