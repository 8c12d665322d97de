//! The promises, each checked against the simulated robot or the disk.

use std::time::Duration;

use rand::RngExt;
use rand::seq::IndexedRandom;
use serde_json::Value;

use super::daemon::{Answer, Request};
use super::{Day, Settings};
use crate::access::{Role, Tokens};
use crate::cube::Stickers;
use crate::daemon::tests::{snapshot, wait_for};
use crate::daemon::{QuestionKind, State};
use crate::records::{self, Outcome};
use crate::run::CubeSource;
use crate::settings::Source;

/// After any other route, a robot that stands still has to stay so.
const ASK_FOR_MOTION: [&str; 16] = [
    "race/go",
    "solve",
    "scramble",
    "pattern",
    "moves",
    "scan",
    "calibrate",
    "measure",
    "tune",
    "loop",
    "race",
    "jog",
    "reset",
    "step",
    "resume",
    "checks",
];
const VISITORS_MAY_POST: [&str; 10] =
    ["race", "race/go", "race/finish", "race/end", "stop", "solve", "scramble", "cube", "read", "tutor"];
/// Half a second of the simulated robot's time.
const SETTLING: Duration = Duration::from_millis(5);

fn settings_in(source: &Source) -> Option<Settings> {
    let tables: toml::Table = source.parse().ok()?;
    let number = |value: &toml::Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
    let read = |key: &str| tables["robot"].get(key).and_then(number);
    Some(Settings { speed_percent: read("speed_percent").unwrap_or(100.0), release_after_s: read("release_after_s")? })
}

impl Day {
    fn asks_for_motion(&self, request: &Request) -> bool {
        let question = self.status.question.as_ref().map(|question| question.kind);
        match request.route.strip_prefix("post ") {
            // Checks that somebody attends begin with a question.
            Some("checks") => request.body["attendant"] == "nobody",
            Some("checks/answer") => match question {
                Some(QuestionKind::Ready | QuestionKind::GoOn) => request.body["answer"] == "yes",
                _ => question != Some(QuestionKind::Write),
            },
            path => path.is_some_and(|path| ASK_FOR_MOTION.contains(&path)),
        }
    }

    /// `requests` were sent at once, with a stop from the terminal if it `stops`.
    pub(super) fn check_round(&mut self, requests: &[Request], answers: &[Answer], stops: bool) {
        let granted = requests.iter().zip(answers).filter(|(_, answer)| answer.is_granted());
        let granted = Vec::from_iter(granted.map(|(request, _)| request));
        let movers = Vec::from_iter(granted.iter().filter(|request| self.asks_for_motion(request)));
        // The owner may revoke the visitor's token while that is on its way.
        let tokens_change = granted.iter().any(|request| request.route == "post visitors");
        for (request, answer) in requests.iter().zip(answers) {
            let Request { role, route, body, .. } = request;
            let said = answer.text.escape_debug().to_string();
            self.note(format!("{role:?} {route} {:.200}: {} {said:.200}", body.to_string(), answer.status));
            assert!(answer.status != 500 && (answer.status != 401 || tokens_change), "{request:?}: {}", answer.text);
            self.check_what_was_told(request, answer);
            if answer.is_granted() {
                self.take_note_of(request, answer);
            }
        }
        let needs_a_persons_yes =
            self.status.state == State::Fault || self.status.state == State::Stopped && self.status.question.is_some();
        let says_yes = |request: &&&Request| ["post reset", "post checks/answer"].contains(&request.route.as_str());
        assert!(!needs_a_persons_yes || movers.is_empty() || movers.iter().any(says_yes), "it moves with no yes");
        if !movers.is_empty() {
            self.halted_at_deg = None;
        }
        self.was_jogged |= granted.iter().any(|request| ["post jog", "post checks"].contains(&&*request.route));
        let begins_a_task = !movers.is_empty() || granted.iter().any(|it| it.route.starts_with("post checks"));
        if (stops || granted.iter().any(|request| request.route == "post stop")) && !begins_a_task {
            wait_for("the stop to take hold", || {
                self.check_stillness();
                self.daemon.controller.status().state != State::Busy
            });
        }
        if let Some(token) = self.dead_tokens.choose(&mut self.rng).cloned().filter(|_| self.rng.random_bool(0.2)) {
            self.check_that_it_is_dead(&token);
        }
        self.look();
    }

    /// Takes the status, and checks all that has to hold at any moment.
    pub(super) fn look(&mut self) {
        self.status = self.daemon.controller.status();
        self.check_stillness();
        assert_eq!(self.workshop.world().body.collisions, [""; 0]);
        self.check_settings();
        let awaits_a_person =
            self.status.waiting || self.status.question.is_some() || self.daemon.controller.checks().awaits.is_some();
        // First checks that have just been told to go on are `stopped` for a moment longer.
        let is_at_work = self.status.state == State::Busy || self.status.run.is_some();
        if self.halted_at_deg.is_none() && (!is_at_work || awaits_a_person) {
            wait_for("a standstill", || self.workshop.is_still_for(SETTLING));
            self.halted_at_deg = Some(self.workshop.world().travelled_deg);
        }
        if self.status.state == State::Fault {
            wait_for("joints that can be moved by hand", || !self.workshop.world().is_powered());
            self.workshop.world().put_at_rest();
        }
        if !is_at_work {
            self.check_last_run();
            self.check_the_cube();
        }
    }

    pub(super) fn check_stillness(&self) {
        let travelled_deg = self.workshop.world().travelled_deg;
        assert!(self.halted_at_deg.is_none_or(|halted| halted == travelled_deg), "the joints have moved unasked");
    }

    fn check_last_run(&mut self) {
        let Some(run) = self.status.last_run.clone().filter(|run| run.id > self.judged_run) else { return };
        self.judged_run = run.id;
        let record = records::read(&self.daemon.controller.archive.folder_of(run.id)).expect("the run has a record");
        assert_eq!(record.outcome, run.outcome);
        let is_true = run.outcome != Some(Outcome::Solved) || self.was_jogged || self.workshop.is_solved();
        assert!(is_true, "an unsolved cube is called solved");
        self.count(&format!("runs {}", run.outcome.unwrap()));
    }

    fn check_the_cube(&mut self) {
        let cube = &self.status.cube;
        self.deceived_at.take_if(|revision| *revision != cube.revision && cube.source == Some(CubeSource::Seen));
        let Some(claimed) = cube.lying.as_deref().filter(|_| self.deceived_at.is_none()) else { return };
        let claimed = Stickers::from_letters(claimed).unwrap();
        let lying = self.workshop.world().body.cube.unwrap();
        let has_hidden_centres = self.daemon.controller.rig().unwrap().description.reads_spots();
        let lies_turned_round = has_hidden_centres && lying.by_centres() != Some(lying);
        assert!(claimed.by_centres() == lying.by_centres() || lies_turned_round, "it holds {lying}, not {claimed}");
    }

    fn check_settings(&self) {
        let on_file = settings_in(&Source::read(&self.workshop.config_file()).unwrap());
        assert_eq!(on_file, Some(self.on_file).filter(|_| !self.is_half_typed), "an edit is lost");
        let accepted = self.daemon.controller.store.accepted_text().unwrap();
        assert_eq!(settings_in(&accepted), Some(self.accepted), "an edit by hand was taken up unasked");
    }

    pub(super) fn accept(&mut self, settings: Settings) {
        self.earlier_settings.extend([self.accepted, self.on_file]);
        self.accepted = settings;
        self.on_file = settings;
    }

    fn take_note_of(&mut self, request: &Request, answer: &Answer) {
        *self.granted.get_mut(&request.route).unwrap() += 1;
        let path = request.route.strip_prefix("post ");
        assert!(request.role == Role::Owner || path.is_none_or(|path| VISITORS_MAY_POST.contains(&path)));
        if let Some(id) = answer.json["id"].as_u64().filter(|_| path.is_some()) {
            assert!(self.run_ids.insert(id), "the id {id} is given twice");
            self.was_jogged = false;
        }
        match request.route.as_str() {
            "post config" => self.take_note_of_an_edit(&request.body, &answer.json),
            "post cube" => self.deceived_at = None,
            "post visitors" => {
                let new = answer.json["url"].as_str().map(|url| url.split("token=").nth(1).unwrap().to_owned());
                self.dead_tokens.extend(std::mem::replace(&mut self.visitor_token, new));
            }
            "post race" => {
                self.race_ticket = answer.json.clone();
                self.was_jogged = false;
            }
            "post leaderboard" => {
                self.leaderboard.insert(request.body["name"].as_str().unwrap().to_owned());
            }
            "post leaderboard/remove" if request.body["all"] == true => self.leaderboard.clear(),
            "get config" => self.config_as_read = answer.json.clone(),
            _ => {}
        }
        if request.route == "get config" && answer.json["in_force"] == true {
            let in_force = settings_in(&self.daemon.controller.rig().unwrap().description.source);
            assert_eq!(in_force, Some(self.on_file), "what is said to be in force is not");
        }
    }

    fn take_note_of_an_edit(&mut self, edit: &Value, answer: &Value) {
        let saved = settings_in(&Source::new("answer", answer["text"].as_str().unwrap())).unwrap();
        match edit["changes"]["robot.speed_percent"].as_f64() {
            Some(speed_percent) if edit["text"].is_null() && edit["preset"].is_null() => {
                self.earlier_settings.push(self.accepted);
                self.accepted.speed_percent = speed_percent;
                self.on_file.speed_percent = speed_percent;
            }
            Some(speed_percent) => self.accept(Settings { speed_percent, ..self.on_file }),
            None if edit["undo"].is_null() && edit["redo"].is_null() => self.accept(self.on_file),
            None => {
                assert!(self.on_file == self.accepted && !self.is_half_typed, "Undo has destroyed an edit by hand");
                assert!(saved == self.accepted || self.earlier_settings.contains(&saved), "{saved:?} never was");
                self.accept(saved);
            }
        }
    }

    fn check_what_was_told(&self, request: &Request, answer: &Answer) {
        let is_invitation = request.role == Role::Owner && request.path == "visitors";
        let secrets = self.visitor_token.iter().filter(|_| !is_invitation).chain([&self.owner_token]);
        assert!(secrets.into_iter().all(|token| !answer.text.contains(token)), "{request:?} tells a token");
        let tells_the_config = answer.text.contains("release_after_s");
        assert!(request.role == Role::Owner || !tells_the_config, "{request:?} tells a visitor the config");
        if request.route == "get runs.csv" && answer.is_granted() {
            let listed = Vec::from_iter(answer.text.lines().filter_map(|row| row.split(',').next()?.parse().ok()));
            let lost = self.run_ids.range(..=self.judged_run).find(|id| !listed.contains(*id));
            assert_eq!(lost, None, "a run is lost from the history");
        }
        if request.route == "get leaderboard" && request.role == Role::Owner {
            let names = answer.json.as_array().unwrap().iter().map(|entry| entry["name"].as_str().unwrap());
            let names = Vec::from_iter(names);
            assert!(self.leaderboard.iter().all(|name| names.contains(&name.as_str())), "a time is lost");
        }
    }

    pub(super) fn check_that_it_is_dead(&mut self, token: &str) {
        let request = Request { token: token.to_owned(), ..self.request(Role::Owner, "get status") };
        assert_eq!(self.daemon.ask(&request).status, 401, "a dead token is alive");
        self.requests += 1;
    }

    pub(super) fn check_that_no_file_has_a_token(&self) {
        let tokens = self.dead_tokens.iter().chain(&self.visitor_token).chain([&self.owner_token]);
        let disk = self.workshop.platform.simulation.as_ref().unwrap().folder.path();
        for folder in [self.workshop.folder.path(), disk] {
            let files = std::iter::repeat_with(|| snapshot(folder)).flatten().next().unwrap();
            for (path, bytes) in files.iter().filter(|(path, _)| path.extension().is_none_or(|kind| kind != "jpg")) {
                let text = String::from_utf8_lossy(bytes);
                let is_their_own = folder.join(path) == Tokens::file_of(&self.workshop.config_file());
                assert!(is_their_own || tokens.clone().all(|token| !text.contains(token)), "{path:?} has a token");
            }
        }
    }
}
