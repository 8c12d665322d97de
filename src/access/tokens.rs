//! The tokens, and their file. It lies beside the config, and only the user that runs the daemon can read it.

use std::fs;
use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use rand::distr::{Alphanumeric, SampleString};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::config::{Config, SYSTEM_CONFIG, tokens_written_as};
use crate::error::{Code, Failure};
use crate::files::{self, Rights, SERVICE_STATE};
use crate::settings::{Invalid, Source};

/// The format of the file.
const VERSION: u32 = 1;
/// Room for some 100,000 revoked tokens.
const MOST_BYTES: u64 = 4 << 20;
/// About 140 bits.
const TOKEN_LETTERS: usize = 24;

/// What a request's token allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Role {
    Owner,
    Visitor,
}

impl Role {
    pub fn must_be_owner(self) -> Result<(), Failure> {
        let refusal = || {
            Failure::new(Code::Forbidden, "a visitor may watch, solve, scramble, race and stop; ask the robot's owner")
        };
        (self == Role::Owner).then_some(()).ok_or_else(refusal)
    }
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Tokens {
    version: u32,
    pub owner: Option<String>,
    pub visitor: Option<String>,
    /// These never open the page again, whatever file they turn up in.
    revoked: Vec<String>,
    /// Where the daemon listens while there is no config to say so.
    pub setup_listen: Option<SocketAddr>,
}

fn is_same(token: &str, given: &str) -> bool {
    given.as_bytes().ct_eq(token.as_bytes()).into()
}

/// Refuses a config that would open the page to the network with no token. One that this user may not read counts.
pub(crate) fn check_listen(config: &Config) -> Result<(), Failure> {
    let source = &config.description.source;
    let lacks_token = || Tokens::of(source.path()).is_ok_and(|tokens| tokens.owner.is_none());
    if config.web.listen.ip().is_loopback() || config.web.token.is_some() || !lacks_token() {
        return Ok(());
    }
    let reason = "lets other computers move the motors, so it needs a token; `cubebot link --new-token` makes one";
    Err(source.locate(&Invalid::new("web.listen", reason)).into())
}

impl Tokens {
    pub fn file_of(config: &Path) -> PathBuf {
        files::identity(config).with_added_extension("tokens")
    }

    /// Those that open the page of the robot at `config`, with any that its `[web]` still holds. Nothing is written.
    pub fn of(config: &Path) -> Result<Tokens, Failure> {
        let mut tokens = Tokens::read(config)?;
        Source::read(config).iter().for_each(|source| _ = tokens.take_over(source));
        Ok(tokens)
    }

    pub(super) fn read(config: &Path) -> Result<Tokens, Failure> {
        let file = Tokens::file_of(config);
        let unusable = |why: &str| {
            let remedy = "`sudo cubebot link --new-token` writes it anew";
            Failure::new(Code::Config, format!("the file of tokens {} {why}; {remedy}", file.display()))
        };
        let bytes = match files::read_at_most(&file, MOST_BYTES) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Tokens::default()),
            Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                let message = format!("this user may not read the tokens in {}; use sudo", file.display());
                return Err(Failure::new(Code::Forbidden, message));
            }
            Err(error) => return Err(unusable(&format!("cannot be read ({error})"))),
        };
        // The parser's message might quote a token.
        let tokens: Tokens = serde_json::from_slice(&bytes).map_err(|_| unusable("is damaged"))?;
        match tokens.version {
            1..=VERSION => Ok(tokens),
            _ => Err(unusable("has a format that this cubebot does not know")),
        }
    }

    pub fn write(&self, config: &Path) -> Result<(), Failure> {
        let file = Tokens::file_of(config);
        // With sudo, root writes for whoever runs the daemon.
        let is_the_service = files::identity(config) == files::identity(Path::new(SYSTEM_CONFIG));
        let service = is_the_service.then_some(Path::new(SERVICE_STATE));
        let mut models = service.into_iter().chain([&file, config, files::folder_of(&file)]);
        let rights = Rights { mode: 0o600, owner: models.find_map(|path| Rights::of(path).owner) };
        let bytes =
            serde_json::to_vec_pretty(&Tokens { version: VERSION, ..self.clone() }).expect("tokens are plain data");
        let written =
            fs::create_dir_all(files::folder_of(&file)).and_then(|()| files::write_with_rights(&file, &bytes, rights));
        written.map_err(|error| {
            let remedy = "use sudo, or check its folder's permissions and free space";
            Failure::new(Code::Config, format!("the tokens cannot be written to {}: {error}; {remedy}", file.display()))
        })
    }

    pub fn in_use(&self) -> Vec<String> {
        self.owner.iter().chain(&self.visitor).cloned().collect()
    }

    pub(super) fn role_of(&self, given: &str) -> Option<Role> {
        let roles = [(&self.owner, Role::Owner), (&self.visitor, Role::Visitor)];
        roles.into_iter().find_map(|(token, role)| token.as_ref().filter(|token| is_same(token, given)).and(Some(role)))
    }

    pub(super) fn is_revoked(&self, given: &str) -> bool {
        self.revoked.iter().any(|token| token == given)
    }

    /// Revokes the token of `role`, and puts `new` in its place.
    pub fn replace(&mut self, role: Role, new: Option<String>) {
        let token = if role == Role::Owner { &mut self.owner } else { &mut self.visitor };
        self.revoked.extend(std::mem::replace(token, new));
    }

    pub fn renew(&mut self, role: Role) {
        self.replace(role, Some(Alphanumeric.sample_string(&mut rand::rng(), TOKEN_LETTERS)));
    }

    /// Revokes the token of `role` that `config` holds, even if a mistake in it keeps that from being taken over.
    pub fn revoke_written(&mut self, role: Role, config: &Source) {
        let written = tokens_written_as(if role == Role::Owner { "token" } else { "visitor_token" }, config);
        self.revoked.extend(Vec::from_iter(written.into_iter().filter(|token| self.is_new(token))));
    }

    /// Revokes all that `other` has revoked.
    pub(super) fn revoke_as(&mut self, other: &Tokens) {
        self.owner.take_if(|token| other.is_revoked(token));
        self.visitor.take_if(|token| other.is_revoked(token));
        self.revoked.extend(Vec::from_iter(other.revoked.iter().filter(|token| !self.is_revoked(token)).cloned()));
    }

    /// Whether each token under `[web]` in a config has the role that it is given there.
    pub(super) fn has_all_of(&self, config: &Source) -> bool {
        let Some(web) = Config::web_of(config).ok().filter(|web| web.check().is_ok()) else { return true };
        let written = [(web.token, &self.owner), (web.visitor_token, &self.visitor)];
        written.iter().all(|(written, own)| written.is_none() || written == *own)
    }

    fn is_new(&self, token: &str) -> bool {
        self.role_of(token).is_none() && !self.is_revoked(token)
    }

    /// Takes the tokens under `[web]` in a config, unless they are known already or revoked. Says whether it has any.
    pub(super) fn take_over(&mut self, config: &Source) -> bool {
        let Some(web) = Config::web_of(config).ok().filter(|web| web.check().is_ok()) else { return false };
        let has_any = web.token.is_some() || web.visitor_token.is_some();
        for (role, token) in [(Role::Owner, web.token), (Role::Visitor, web.visitor_token)] {
            if token.as_ref().is_some_and(|token| self.is_new(token)) {
                self.replace(role, token);
            }
        }
        has_any
    }
}
