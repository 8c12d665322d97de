use std::fs;
use std::net::SocketAddr;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use super::*;
use crate::config::{Config, ConfigStore, Replacement};
use crate::daemon::tests::snapshot;
use crate::settings::Source;

const OWNER: &str = "owner-0123456789";
const VISITOR: &str = "visitor-0123456789";
const HERE: &str = "127.0.0.1:8080";
const EVERYWHERE: &str = "0.0.0.0:8080";

fn at(address: &str) -> SocketAddr {
    address.parse().unwrap()
}

/// A config as release 0.1 stored it.
fn with_tokens() -> String {
    let web = format!("[web]\nlisten = '{EVERYWHERE}'\ntoken = '{OWNER}'\nvisitor_token = '{VISITOR}'\n");
    format!("# My link: http://cubebot.local:8080/?token={OWNER}\n[robot]\nspeed_percent = 90 # gently\n{web}")
}

fn config_with(text: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("robot.toml");
    fs::write(&file, text).unwrap();
    (folder, file)
}

fn open(file: &Path, listen: &str) -> (Arc<ConfigStore>, Access) {
    let store = Arc::new(ConfigStore::open_leniently(file));
    (store.clone(), Access::open(store, at(listen)))
}

fn admit(access: &Access, token: &str) -> Option<Role> {
    access.admit(&[token.to_owned()], access.listen())
}

#[test]
fn tokens_move_out_of_a_stored_config_and_its_backup_and_still_open_the_page() {
    let (folder, file) = config_with(&with_tokens());
    fs::write(folder.path().join("robot.toml.bak"), with_tokens().replace("90", "80")).unwrap();
    let (store, _) = open(&file, EVERYWHERE);
    store.begin_revisions().unwrap();
    let (store, access) = open(&file, EVERYWHERE);
    assert_eq!(
        [OWNER, VISITOR, "other"].map(|token| admit(&access, token)),
        [Some(Role::Owner), Some(Role::Visitor), None]
    );
    assert!(fs::read_to_string(&file).unwrap().contains("speed_percent = 90 # gently"));
    check_listen(&Config::load(&file).unwrap()).unwrap();

    store.replace(&Replacement::Undo, None, |text| Config::parse_fully(&text)).unwrap();
    assert_eq!(store.accepted().unwrap().description.robot.speed_percent, 80.0);
    let files = snapshot(folder.path()).unwrap().into_iter();
    let holding =
        files.filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains("0123456789")).map(|(path, _)| path);
    assert_eq!(Vec::from_iter(holding), [Path::new("robot.toml.tokens")]);
    assert_eq!(fs::metadata(Tokens::file_of(&file)).unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_token_that_another_program_revokes_is_dead_at_once_and_for_good() {
    let (_folder, file) = config_with(&with_tokens());
    let (_, daemon) = open(&file, EVERYWHERE);
    fs::write(&file, "[robot").unwrap();
    let new = open(&file, EVERYWHERE).1.change(|tokens| tokens.renew(Role::Owner)).unwrap().owner.clone().unwrap();
    assert_eq!([OWNER, &new].map(|token| admit(&daemon, token)), [None, Some(Role::Owner)]);

    // Somebody restores their own copy of the old config.
    for _ in 0..2 {
        fs::write(&file, with_tokens()).unwrap();
        assert!(daemon.follow_config().unwrap().contains("had been revoked"));
        assert!(!fs::read_to_string(&file).unwrap().contains("token ="));
    }
    for access in [daemon, open(&file, EVERYWHERE).1] {
        assert_eq!([OWNER, &new].map(|token| admit(&access, token)), [None, Some(Role::Owner)]);
    }
}

#[test]
fn a_visitor_is_a_visitor_on_a_loopback_address_too() {
    let (_folder, file) = config_with("[robot]");
    let (_, access) = open(&file, HERE);
    let visitor = access.change(|tokens| tokens.renew(Role::Visitor)).unwrap().visitor.clone().unwrap();
    assert_eq!(["", &visitor].map(|token| admit(&access, token)), [Some(Role::Owner), Some(Role::Visitor)]);
    access.change(|tokens| tokens.replace(Role::Visitor, None)).unwrap();
    assert_eq!(["", &visitor].map(|token| admit(&access, token)), [Some(Role::Owner), None]);
}

#[test]
fn with_its_tokens_damaged_or_gone_the_page_is_never_open_to_the_network() {
    let (_folder, file) = config_with(&with_tokens());
    let (_, access) = open(&file, EVERYWHERE);
    fs::write(Tokens::file_of(&file), "{").unwrap();
    assert!(admit(&access, "").is_none() && access.follow_config().unwrap().contains("is damaged"));
    assert!(access.change(|tokens| tokens.renew(Role::Visitor)).is_err());
    fs::remove_file(Tokens::file_of(&file)).unwrap();
    assert!(admit(&access, "").is_none() && check_listen(&Config::load(&file).unwrap()).is_err());

    let (_folder, file) = config_with("[robot]");
    let (store, access) = open(&file, HERE);
    store.move_page(at(EVERYWHERE)).unwrap();
    store.look_at_file();
    assert!(access.follow_config().unwrap().contains("needs a token"));
    assert_eq!(access.listen(), at(HERE));
}

#[test]
fn a_new_token_revokes_the_one_in_a_config_with_a_mistake() {
    for mistake in ["speed_percent =\n", "[web.unknown]\n"] {
        let (_folder, file) = config_with(&(with_tokens() + mistake));
        let new = open(&file, EVERYWHERE).1.renew(Role::Owner).unwrap().owner.clone().unwrap();
        fs::write(&file, with_tokens()).unwrap();
        let (_, access) = open(&file, EVERYWHERE);
        assert_eq!([OWNER, &new].map(|token| admit(&access, token)), [None, Some(Role::Owner)]);
    }
}

#[test]
fn while_the_tokens_cannot_be_written_they_stay_in_the_config_and_a_revocation_holds() {
    let (folder, file) = config_with(&with_tokens());
    let work_as = |user, folder_mode| {
        // SAFETY: it changes only this thread's user for files. Root could write to any folder; for others it does nothing.
        unsafe { libc::setfsuid(0) };
        fs::set_permissions(folder.path(), fs::Permissions::from_mode(folder_mode)).unwrap();
        // SAFETY: it takes a number, and changes only this thread.
        unsafe { libc::setfsuid(user) };
    };
    work_as(65_534, 0o555);
    let (_, access) = open(&file, EVERYWHERE);
    access.change_at_once(|tokens| tokens.replace(Role::Visitor, None)).unwrap();
    for _ in 0..2 {
        assert!(access.follow_config().unwrap().contains("cannot be written"));
        assert_eq!([OWNER, VISITOR].map(|token| admit(&access, token)), [Some(Role::Owner), None]);
        assert_eq!(fs::read_to_string(&file).unwrap(), with_tokens());
    }
    work_as(0, 0o755);
    access.follow_config();
    let (_, access) = open(&file, EVERYWHERE);
    assert!(!fs::read_to_string(&file).unwrap().contains(OWNER));
    assert_eq!([OWNER, VISITOR].map(|token| admit(&access, token)), [Some(Role::Owner), None]);
}

#[test]
fn a_broken_edit_that_is_overwritten_is_kept_with_no_token_and_out_of_the_way_of_undo() {
    let (folder, file) = config_with("[robot]\nspeed_percent = 90");
    let (store, _) = open(&file, HERE);
    fs::write(&file, format!("[web]\ntoken='{OWNER}'\n[robot\n# mine")).unwrap();
    let text = Source::new(&file, "[robot]\nspeed_percent = 80");
    for replacement in [Replacement::Text(text), Replacement::Undo] {
        store.replace(&replacement, None, |text| Config::parse_fully(&text)).unwrap();
    }
    assert_eq!(store.accepted().unwrap().description.robot.speed_percent, 90.0);
    let files = snapshot(folder.path()).unwrap();
    let some_file_has = |text: &str| files.iter().any(|(_, bytes)| String::from_utf8_lossy(bytes).contains(text));
    assert_eq!([some_file_has("# mine"), some_file_has(OWNER)], [true, false]);
}

#[test]
fn an_edit_that_has_lost_its_address_leaves_the_page_where_it_is() {
    let (_folder, file) = config_with(&with_tokens());
    let (store, access) = open(&file, EVERYWHERE);
    fs::write(&file, "[robot]\nspeed_percent = 90").unwrap();
    assert!(store.look_at_file().unwrap().contains("not in force"));
    assert_eq!((access.follow_config(), access.listen()), (None, at(EVERYWHERE)));
}
