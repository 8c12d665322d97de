//! How a job asks a person something, and waits until any of the owner's devices has answered.

use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use rand::RngExt;

use super::api::checks::{Answer, Question, QuestionKind, Reply};
use crate::error::{Code, Failure, Problem};
use crate::sync::lock;

/// A page that has been closed must not keep the robot for ever.
const PATIENCE: Duration = Duration::from_secs(600);
const LOOK_EVERY: Duration = Duration::from_millis(5);

enum Standing {
    NothingAsked,
    Open(Question),
    Answered(Reply),
}

pub(crate) struct Questions {
    /// The number of the last question, and how that stands.
    state: Mutex<(u64, Standing)>,
}

impl Default for Questions {
    /// Numbers begin at random, so that an answer from before a restart fits no new question.
    fn default() -> Questions {
        Questions { state: Mutex::new((rand::rng().random::<u32>().into(), Standing::NothingAsked)) }
    }
}

impl Questions {
    pub fn open(&self) -> Option<Question> {
        if let Standing::Open(question) = &lock(&self.state).1 { Some(question.clone()) } else { None }
    }

    pub fn answer(&self, Answer { number, answer }: Answer) -> Result<(), Failure> {
        let standing = &mut lock(&self.state).1;
        if !matches!(standing, Standing::Open(open) if open.number == number) {
            return Err(Failure::new(Code::State, "that question is no longer open").named(Problem::QuestionClosed));
        }
        *standing = Standing::Answered(answer);
        Ok(())
    }

    /// Waits for the reply, for as long as `go_on` allows.
    pub fn ask(
        &self,
        kind: QuestionKind,
        text: String,
        joint: Option<String>,
        go_on: impl Fn() -> Result<(), Failure>,
    ) -> Result<Reply, Failure> {
        let mut state = lock(&self.state);
        let number = state.0 + 1;
        *state = (number, Standing::Open(Question { number, kind, text, joint }));
        drop(state);
        let began = Instant::now();
        let wait = || {
            while began.elapsed() < PATIENCE {
                go_on()?;
                if let Standing::Answered(reply) = lock(&self.state).1 {
                    return Ok(reply);
                }
                thread::sleep(LOOK_EVERY);
            }
            Err(Failure::new(Code::Stopped, "nobody has answered for ten minutes; begin again")
                .named(Problem::ChecksEnded))
        };
        let answered = wait();
        lock(&self.state).1 = Standing::NothingAsked;
        answered
    }
}
