//! Chooses what a robot runs on, and serves it.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use super::output::{CommandResult, Output};
use crate::access::{Access, Role, Tokens, link, local_address};
use crate::config::{Config, ConfigStore};
use crate::cube::Cube;
use crate::daemon::{Controller, Demo, Endings, Platform};
use crate::error::{Code, Failure};
use crate::settings::Source;
use crate::web;

pub(crate) const NO_CONFIG_GIVEN: &str = "no --config was given, so the robot is a simulated one";

pub(crate) fn random_cube(seed: Option<u64>) -> Cube {
    Cube::random(&mut ChaCha8Rng::seed_from_u64(seed.unwrap_or_else(rand::random)))
}

/// The simulated robot of a command that has no flags for it.
pub(crate) fn plain_demo() -> Demo {
    Demo { cube: random_cube(None), speed: 1, smudged: false, is_misbuilt: false }
}

/// Serves a simulated robot at `listen`. The page edits a copy of the config and of its tokens, as the file may be a
/// real robot's. If `blank`, there is no config yet.
pub(crate) fn serve_demo(demo: Demo, config: &Config, listen: SocketAddr, blank: bool, out: &Output) -> CommandResult {
    let no_folder = |error| Failure::new(Code::Failed, format!("cannot make a folder in TMPDIR: {error}"));
    let folder = tempfile::TempDir::with_prefix("cubebot-config-").map_err(no_folder)?;
    let original = &config.description.source;
    let copy = Source::new(folder.path().join("cubebot.toml"), original.text());
    let mut tokens = Tokens::of(original.path()).unwrap_or_default();
    tokens.setup_listen = None;
    tokens.write(copy.path())?;
    if !blank {
        copy.save()?;
    }
    serve(ConfigStore::open(copy.path())?, Platform::demo(demo)?, listen, original.path(), out)
}

/// Runs a daemon. `cubebot stop` finds it by the path `known_as`.
pub(crate) fn serve(
    store: ConfigStore,
    platform: Platform,
    listen: SocketAddr,
    known_as: &Path,
    out: &Output,
) -> CommandResult {
    // Before any device or file is touched, so that a second instance disturbs nothing.
    let listener = web::listen(listen)?;
    let listen = listener.local_addr().unwrap_or(listen);
    let store = Arc::new(store);
    let access = Arc::new(Access::open(store.clone(), listen));
    let is_simulated = platform.is_simulated();
    let is_in_setup = store.accepted().is_none() && !is_simulated;
    let lacks_token = !listen.ip().is_loopback() && access.tokens().is_ok_and(|tokens| tokens.owner.is_none());
    let mut own_token = None;
    if is_in_setup || is_simulated && lacks_token {
        // The token is kept, so that a link which was printed outlasts a reboot.
        let tokens = access.change(|tokens| {
            tokens.setup_listen = is_in_setup.then_some(listen);
            if tokens.owner.is_none() {
                tokens.renew(Role::Owner);
            }
        })?;
        own_token = tokens.owner.clone();
    }
    let address = local_address(listen).to_string();
    let url = link(&address, own_token.as_deref());
    let told = match is_in_setup {
        // A log may be read by people who may not drive the robot.
        true => format!("The robot's page is at {}, and `sudo cubebot link` shows its token", link(&address, None)),
        false => format!("The robot's page is at {url}"),
    };
    let controller = Controller::open(store, Arc::new(platform))?;
    let announce = || out.answer(&json!({ "url": url }), || told);
    web::serve(listener, &controller, &access, known_as, Endings::Signals, announce)
}
