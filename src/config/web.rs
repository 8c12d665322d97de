//! The `[web]` table of the config.

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use rand::distr::{Alphanumeric, SampleString};
use serde::{Deserialize, Deserializer, de};
use xxhash_rust::xxh3::xxh3_64;

use crate::error::{Code, Failure};
use crate::files::{self, SERVICE_STATE};
use crate::settings::{Invalid, Source};

const SHORTEST_TOKEN: usize = 12;

/// About 140 bits.
pub(crate) fn new_token() -> String {
    Alphanumeric.sample_string(&mut rand::rng(), 24)
}

/// What opens the page at `address`.
pub(crate) fn link(address: &str, token: Option<&str>) -> String {
    format!("http://{address}/{}", token.map(|token| format!("?token={token}")).unwrap_or_default())
}

/// Where the settings wait while there is no `config` to hold them.
fn waiting_file(state_folder: &Path, config: &Path) -> PathBuf {
    state_folder.join(format!("setup-{:016x}.toml", xxh3_64(files::identity(config).as_os_str().as_bytes())))
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct WebSettings {
    #[serde(deserialize_with = "address")]
    pub listen: SocketAddr,
    pub token: Option<String>,
    /// May watch, solve, scramble and stop.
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
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        for (key, token) in [("web.token", &self.token), ("web.visitor_token", &self.visitor_token)] {
            if token.as_ref().is_some_and(|token| token.len() < SHORTEST_TOKEN || !token.chars().all(is_plain)) {
                let reason = format!("must be at least {SHORTEST_TOKEN} letters, digits, dots, hyphens or underscores");
                return Err(Invalid::new(key, reason));
            }
        }
        match &self.token {
            None if !self.listen.ip().is_loopback() => Err(Invalid::new(
                "web.listen",
                "lets other computers move the motors, so it needs a `web.token`; `cubebot link --new-token` sets one",
            )),
            Some(_) if self.token == self.visitor_token => Err(Invalid::new(
                "web.visitor_token",
                "is the same as `web.token`, so visitors could do anything; change it",
            )),
            _ => Ok(()),
        }
    }

    /// Those of the set-up that a daemon has begun for `config`, if this user may know them.
    pub fn for_set_up_of(config: &Path) -> Option<WebSettings> {
        let read = |folder: PathBuf| Source::read(&waiting_file(&folder, config)).ok()?.parse::<WebSettings>().ok();
        [files::state_folder(), SERVICE_STATE.into()].into_iter().filter_map(read).find(|web| web.check().is_ok())
    }

    /// The token is kept, so that a link which was printed outlasts a reboot.
    pub fn begin_set_up_of(config: &Path, listen: SocketAddr) -> Result<WebSettings, Failure> {
        let token = WebSettings::for_set_up_of(config).and_then(|web| web.token).unwrap_or_else(new_token);
        let folder = files::state_folder();
        let text = format!("listen = \"{listen}\"\ntoken = \"{token}\"\n");
        let open = |()| {
            OpenOptions::new().create(true).write(true).truncate(true).mode(0o600).open(waiting_file(&folder, config))
        };
        fs::create_dir_all(&folder).and_then(open).and_then(|mut file| file.write_all(text.as_bytes())).map_err(
            |error| {
                Failure::new(
                    Code::Failed,
                    format!("set-up's token cannot be kept in {}: {error}; check its owner", folder.display()),
                )
            },
        )?;
        Ok(WebSettings { listen, token: Some(token), visitor_token: None })
    }

    /// The host and port that a person types.
    pub fn public_address(&self) -> String {
        match self.listen.ip().is_unspecified() {
            true => format!("{}.local:{}", host_name(), self.listen.port()),
            false => self.listen.to_string(),
        }
    }

    /// Where a program on this computer reaches the daemon.
    pub fn local_address(&self) -> SocketAddr {
        match self.listen {
            SocketAddr::V4(any) if any.ip().is_unspecified() => (Ipv4Addr::LOCALHOST, any.port()).into(),
            SocketAddr::V6(any) if any.ip().is_unspecified() => (Ipv6Addr::LOCALHOST, any.port()).into(),
            address => address,
        }
    }
}

/// This computer's name.
pub(crate) fn host_name() -> String {
    rustix::system::uname().nodename().to_string_lossy().to_lowercase()
}
