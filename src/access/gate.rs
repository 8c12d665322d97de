//! The owner of "who may connect". It works whatever the config holds and whatever the robot is doing, and it looks at
//! the file of tokens for every request, so that a revocation by another program holds at once.

use std::fs;
use std::net::SocketAddr;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use super::tokens::{Role, Tokens};
use crate::config::ConfigStore;
use crate::error::{Code, Failure};
use crate::files;
use crate::settings::Source;
use crate::sync::lock;

const USELESS_TOKEN: &str = "a token in the config had been revoked or was in use, so it was taken out; choose another";

/// What tells one version of a file from the next; `None` while there is no file.
type Stamp = Option<(u64, u64, i64, i64)>;

/// Where the page is served.
#[derive(Clone, Copy)]
struct Listening {
    at: SocketAddr,
    /// What the config last said. A flag or the system may have chosen another address than that.
    configured: Option<SocketAddr>,
}

struct Known {
    /// Of the file as it was last read.
    stamp: Stamp,
    /// While the file is damaged, nobody is let in.
    tokens: Result<Arc<Tokens>, Failure>,
    /// They have changed, and the file could not be written.
    is_unsaved: bool,
}

pub(crate) struct Access {
    store: Arc<ConfigStore>,
    file: PathBuf,
    known: Mutex<Known>,
    listening: Mutex<Listening>,
    /// The config's text when its tokens were last taken over, and whether one of those was of no use.
    searched: Mutex<Option<(Source, bool)>>,
}

impl Access {
    /// For a page that is served at `listen`. Tokens that the config holds are taken over.
    pub fn open(store: Arc<ConfigStore>, listen: SocketAddr) -> Access {
        let file = Tokens::file_of(store.file());
        let configured = store.accepted().map(|config| config.web.listen);
        let access = Access {
            known: Mutex::new(Known {
                stamp: stamp(&file),
                tokens: Tokens::read(store.file()).map(Arc::new),
                is_unsaved: false,
            }),
            listening: Mutex::new(Listening { at: listen, configured }),
            searched: Mutex::default(),
            store,
            file,
        };
        access.store.keep_secret(access.tokens().map(|tokens| tokens.in_use()).unwrap_or_default());
        access.follow_config();
        access
    }

    pub fn tokens(&self) -> Result<Arc<Tokens>, Failure> {
        let now = stamp(&self.file);
        let mut known = lock(&self.known);
        if known.stamp != now {
            let mut read = Tokens::read(self.store.file());
            if let (Ok(read), Ok(unsaved), true) = (&mut read, &known.tokens, known.is_unsaved) {
                read.revoke_as(unsaved);
            }
            known.stamp = now;
            known.tokens = read.map(Arc::new);
            known.tokens.iter().for_each(|tokens| self.store.keep_secret(tokens.in_use()));
        }
        known.tokens.clone()
    }

    pub fn listen(&self) -> SocketAddr {
        lock(&self.listening).at
    }

    /// What a token that is in use allows.
    pub fn role_of(&self, token: &str) -> Option<Role> {
        self.tokens().ok()?.role_of(token)
    }

    /// What a request may do that has `presented` these tokens to a listener at `address`. Until the owner has a token,
    /// whoever is at this computer is the owner, unless they come as a visitor, or as one who was shut out.
    pub fn admit(&self, presented: &[String], address: SocketAddr) -> Option<Role> {
        let tokens = self.tokens().ok()?;
        let is_open = tokens.owner.is_none() && address.ip().is_loopback();
        let was_shut_out = || presented.iter().any(|token| tokens.is_revoked(token));
        let role = presented.iter().find_map(|token| tokens.role_of(token));
        role.or_else(|| (is_open && !was_shut_out()).then_some(Role::Owner))
    }

    /// Changes the tokens at once, and on disk if that can be written. Otherwise [`Access::follow_config`] warns, and
    /// tries again. A file that is damaged is begun anew only with an owner's token.
    pub fn change_at_once(&self, change: impl FnOnce(&mut Tokens)) -> Result<Arc<Tokens>, Failure> {
        files::exclusively(files::folder_of(&self.file), || {
            let before = self.tokens();
            let mut tokens = before.as_deref().cloned().unwrap_or_default();
            change(&mut tokens);
            match before {
                Err(why) if why.code == Code::Forbidden || tokens.owner.is_none() => return Err(why),
                Ok(before) if *before == tokens && !lock(&self.known).is_unsaved => return Ok(before),
                _ => {}
            }
            let is_unsaved = tokens.write(self.store.file()).is_err();
            self.store.keep_secret(tokens.in_use());
            let tokens = Arc::new(tokens);
            *lock(&self.known) = Known { stamp: stamp(&self.file), tokens: Ok(tokens.clone()), is_unsaved };
            Ok(tokens)
        })
    }

    /// The same, but it fails unless the change is on disk.
    pub fn change(&self, change: impl FnOnce(&mut Tokens)) -> Result<Arc<Tokens>, Failure> {
        let tokens = self.change_at_once(change)?;
        if lock(&self.known).is_unsaved {
            // The same write again, for its reason.
            files::exclusively(files::folder_of(&self.file), || tokens.write(self.store.file()))?;
        }
        Ok(tokens)
    }

    /// Shuts out whoever has had the token of `role`, wherever that is written.
    pub fn renew(&self, role: Role) -> Result<Arc<Tokens>, Failure> {
        let config = self.store.on_file().ok().flatten();
        self.change(|tokens| {
            tokens.renew(role);
            config.iter().for_each(|config| tokens.revoke_written(role, config));
        })
    }

    /// Takes over the tokens that the config holds, and follows its `web.listen`. Gives a warning if either fails, or if
    /// the tokens are not on disk.
    pub fn follow_config(&self) -> Option<String> {
        let followed = self.take_over_tokens().and_then(|()| self.follow_listen());
        let is_unsaved = lock(&self.known).is_unsaved;
        let saved = if is_unsaved { self.change(|_| ()).map(drop) } else { Ok(()) };
        let was_useless = lock(&self.searched).as_ref().is_some_and(|(_, was_useless)| *was_useless);
        followed.and(saved).err().map(|failure| failure.message).or(was_useless.then(|| USELESS_TOKEN.to_owned()))
    }

    /// Tokens that cannot be written open the page all the same, and stay in the config meanwhile.
    fn take_over_tokens(&self) -> Result<(), Failure> {
        let mut searched = lock(&self.searched);
        let Ok(Some(source)) = self.store.on_file() else { return Ok(()) };
        if searched.as_ref().is_some_and(|(text, _)| *text == source) {
            return Ok(());
        }
        let mut with_them = Tokens::clone(&*self.tokens()?);
        if with_them.take_over(&source) {
            self.change(|tokens| _ = tokens.take_over(&source))?;
            self.store.remove_tokens()?;
        }
        *searched = Some((self.store.without_tokens(&source), !with_them.has_all_of(&source)));
        Ok(())
    }

    fn follow_listen(&self) -> Result<(), Failure> {
        let mut tokens = self.tokens()?;
        let Some(wanted) = self.store.accepted().map(|config| config.web.listen) else { return Ok(()) };
        if let Some(setup_listen) = tokens.setup_listen {
            tokens = self.change(|tokens| {
                tokens.setup_listen = None;
                // Set-up was done on a terminal, and the page is for this computer alone, so its token has no use.
                tokens.owner.take_if(|_| wanted != setup_listen && wanted.ip().is_loopback());
            })?;
        }
        let mut listening = lock(&self.listening);
        let next = if listening.configured == Some(wanted) { listening.at } else { wanted };
        if tokens.owner.is_none() && !next.ip().is_loopback() {
            let message =
                "`web.listen` needs a token, so other computers are kept out; `cubebot link --new-token` makes one";
            return Err(Failure::new(Code::Config, message));
        }
        *listening = Listening { at: next, configured: Some(wanted) };
        Ok(())
    }
}

fn stamp(file: &std::path::Path) -> Stamp {
    fs::metadata(file).ok().map(|about| (about.ino(), about.len(), about.ctime(), about.ctime_nsec()))
}
