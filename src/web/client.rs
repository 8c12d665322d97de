//! Talks to a running daemon, for the command line.

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ureq::Agent;
use ureq::http::Request;

use super::WebSettings;
use crate::daemon::Status;
use crate::failure::Failure;

const TIMEOUT: Duration = Duration::from_secs(10);

pub(crate) struct Client {
    agent: Agent,
    settings: WebSettings,
}

impl Client {
    /// The code of the failure to reach a daemon at all.
    pub const ABSENT: &str = "no-daemon";

    pub fn new(settings: WebSettings) -> Client {
        let agent = Agent::config_builder().proxy(None).http_status_as_error(false).timeout_global(Some(TIMEOUT));
        Client { agent: agent.build().into(), settings }
    }

    pub fn status(&self) -> Result<Status, Failure> {
        self.ask("GET", "status", String::new())
    }

    pub fn post(&self, route: &str, body: &impl Serialize) -> Result<Value, Failure> {
        self.ask("POST", route, serde_json::to_string(body).expect("requests are plain data"))
    }

    fn ask<T: DeserializeOwned>(&self, method: &str, route: &str, body: String) -> Result<T, Failure> {
        let address = self.settings.local_address();
        let absent = |cause: &dyn std::fmt::Display| {
            let remedy = "start it with `sudo systemctl start cubebot`, or name its file with --config";
            Failure::new(Client::ABSENT, format!("no cubebot daemon answers at {address} ({cause}); {remedy}"))
        };
        let mut request = Request::builder().method(method).uri(format!("http://{address}/api/{route}"));
        if let Some(token) = &self.settings.token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let request = request.header("Content-Type", "application/json").body(body).map_err(|error| absent(&error))?;
        let mut response = self.agent.run(request).map_err(|error| absent(&error))?;
        let bytes = response.body_mut().read_to_vec().map_err(|error| absent(&error))?;
        let answer = match response.status().is_success() {
            true => serde_json::from_slice(&bytes).map(Ok),
            false => serde_json::from_slice(&bytes).map(Err),
        };
        answer.unwrap_or_else(|_| Err(absent(&"another program has that port")))
    }
}
