//! Talks to a running daemon, for the command line.

use std::fmt::Display;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::Agent;
use ureq::http::{Request, StatusCode};

use crate::access::local_address;
use crate::daemon::Status;
use crate::error::{Code, Failure};

const TIMEOUT: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub(crate) struct Client {
    agent: Agent,
    address: SocketAddr,
    /// The owner's, or why this user cannot know it.
    token: Result<Option<String>, Failure>,
}

impl Client {
    /// For a daemon that listens at `listen`.
    pub fn new(listen: SocketAddr, token: Result<Option<String>, Failure>) -> Client {
        let agent = Agent::config_builder().proxy(None).http_status_as_error(false).timeout_global(Some(TIMEOUT));
        Client { agent: agent.build().into(), address: local_address(listen), token }
    }

    pub fn status(&self) -> Result<Status, Failure> {
        self.get("status")
    }

    pub fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T, Failure> {
        self.ask("GET", route, String::new())
    }

    pub fn post(&self, route: &str, body: &impl Serialize) -> Result<Value, Failure> {
        self.ask("POST", route, serde_json::to_string(body).expect("requests are plain data"))
    }

    /// Only a refused connection means that there is no daemon: one that is slow still has the robot.
    fn ask<T: DeserializeOwned>(&self, method: &str, route: &str, body: String) -> Result<T, Failure> {
        let address = self.address;
        let unanswered = |cause: &dyn Display| {
            let remedy = "if another program has that port, change `web.listen`; otherwise see `journalctl -u cubebot`";
            Failure::new(
                Code::Failed,
                format!("what listens at {address} does not answer as cubebot does ({cause}); {remedy}"),
            )
        };
        let mut request = Request::builder().method(method).uri(format!("http://{address}/api/{route}"));
        if let Ok(Some(token)) = &self.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let request =
            request.header("Content-Type", "application/json").body(body).map_err(|error| unanswered(&error))?;
        let mut response = self.agent.run(request).map_err(|error| match error {
            ureq::Error::Io(error) if error.kind() == ErrorKind::ConnectionRefused => {
                let remedy = "start it with `sudo systemctl start cubebot`, or name its file with --config";
                Failure::new(Code::NoDaemon, format!("no cubebot daemon listens at {address}; {remedy}"))
            }
            other => unanswered(&other),
        })?;
        if response.status() == StatusCode::UNAUTHORIZED {
            self.token.clone()?;
        }
        let bytes = response.body_mut().read_to_vec().map_err(|error| unanswered(&error))?;
        let answer = match response.status().is_success() {
            true => serde_json::from_slice(&bytes).map(Ok),
            false => serde_json::from_slice(&bytes).map(Err),
        };
        answer.unwrap_or_else(|_| Err(unanswered(&response.status())))
    }
}
