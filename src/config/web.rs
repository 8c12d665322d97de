//! The `[web]` table of the config.

use std::net::{Ipv4Addr, SocketAddr};

use serde::{Deserialize, Deserializer, de};

use super::secrets::{SHORTEST_TOKEN, is_token_character};
use crate::settings::{self, Invalid, SettingsError, Source};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct WebSettings {
    #[serde(deserialize_with = "address")]
    pub listen: SocketAddr,
    /// Tokens do not stay in a config: `access` moves them into a file of their own.
    pub token: Option<String>,
    pub visitor_token: Option<String>,
}

impl Default for WebSettings {
    fn default() -> WebSettings {
        WebSettings { listen: (Ipv4Addr::LOCALHOST, 8080).into(), token: None, visitor_token: None }
    }
}

fn address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<SocketAddr, D::Error> {
    let text = String::deserialize(deserializer)?.trim().to_lowercase().replace("localhost", "127.0.0.1");
    text.parse().map_err(|_| de::Error::custom("give an IP address and a port, such as \"127.0.0.1:8080\""))
}

impl WebSettings {
    pub fn check(&self) -> Result<(), Invalid> {
        let is_weak = |token: &String| token.len() < SHORTEST_TOKEN || !token.chars().all(is_token_character);
        for (key, token) in [("web.token", &self.token), ("web.visitor_token", &self.visitor_token)] {
            if token.as_ref().is_some_and(is_weak) {
                let reason = format!("must be at least {SHORTEST_TOKEN} letters, digits, dots, hyphens or underscores");
                return Err(Invalid::new(key, reason));
            }
        }
        if self.token.is_some() && self.token == self.visitor_token {
            let reason = "is the same as `web.token`, so visitors could do anything; change it";
            return Err(Invalid::new("web.visitor_token", reason));
        }
        Ok(())
    }
}

/// `source` with the page at another address.
pub(crate) fn with_listen(source: &Source, listen: SocketAddr) -> Result<Source, SettingsError> {
    source.edited(|document| settings::set(document, "web.listen", listen.to_string()))
}
