use std::fs;
use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;
use tempfile::TempDir;

use super::revisions::KEPT;
use super::secrets::without_tokens;
use super::*;
use crate::error::Failure;
use crate::settings::{self, Source};
use crate::testing::seeded;

const TEXT: &str = "# mine\n[robot]\nspeed_percent = 90 # gently\n";

fn store_of(text: &str) -> (TempDir, ConfigStore) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("robot.toml");
    fs::write(&file, text).unwrap();
    (folder, ConfigStore::open(&file).unwrap())
}

fn set_since(store: &ConfigStore, since: Option<&Source>, key: &str, value: i64) -> Result<(), Failure> {
    let change = |document: &mut _| {
        settings::set(document, key, value);
        Ok(())
    };
    store.change(since, change, |_| Ok(()))
}

fn set(store: &ConfigStore, key: &str, value: i64) -> Result<(), Failure> {
    set_since(store, None, key, value)
}

fn replace(store: &ConfigStore, replacement: Replacement) -> Result<(), Failure> {
    store.replace(&replacement, None, |text| Config::parse_fully(&text))
}

fn on_file(store: &ConfigStore) -> String {
    fs::read_to_string(store.file()).unwrap()
}

#[test]
fn undo_goes_back_twenty_changes_across_restarts_and_redo_comes_forward() {
    let (_folder, store) = store_of(TEXT);
    (1..=30).for_each(|speed| set(&store, "robot.speed_percent", speed).unwrap());
    let store = ConfigStore::open(store.file()).unwrap();
    for speed in (30 - KEPT..30).rev() {
        replace(&store, Replacement::Undo).unwrap();
        assert_eq!(on_file(&store), TEXT.replace("90", &speed.to_string()));
    }
    assert_eq!(store.can_undo_and_redo(), [false, true]);
    assert!(replace(&store, Replacement::Undo).unwrap_err().message.contains("no earlier config"));
    replace(&store, Replacement::Redo).unwrap();
    assert_eq!(on_file(&store), TEXT.replace("90", "11"));
    set(&store, "robot.speed_percent", 77).unwrap();
    assert_eq!(store.can_undo_and_redo(), [true, false]);
}

#[test]
fn revisions_are_as_private_as_their_config() {
    let (folder, store) = store_of(TEXT);
    set(&store, "robot.speed_percent", 1).unwrap();
    fs::set_permissions(store.file(), fs::Permissions::from_mode(0o600)).unwrap();
    set(&store, "robot.speed_percent", 2).unwrap();
    let revisions =
        fs::read_dir(folder.path().join("robot.toml.revisions")).unwrap().map(|entry| entry.unwrap().path());
    let modes: Vec<u32> = revisions
        .chain([store.file().to_owned()])
        .map(|path| fs::metadata(path).unwrap().permissions().mode() & 0o777)
        .collect();
    assert_eq!(modes, [0o600; 4]);
}

#[test]
fn an_edit_by_hand_is_neither_lost_nor_accepted_by_other_changes() {
    let (_folder, store) = store_of(TEXT);
    let edited = format!("{TEXT}[motors.gripper]\nsteps_per_degree = 1\n");
    fs::write(store.file(), &edited).unwrap();
    set(&store, "robot.speed_percent", 50).unwrap();
    assert_eq!(
        (on_file(&store), store.accepted_text().unwrap().text()),
        (edited.replace("90", "50"), &*TEXT.replace("90", "50"))
    );
    assert!(store.look_at_file().unwrap().contains("not in force"));
    assert!(set(&store, "motors.gripper.steps_per_degree", 10).unwrap_err().message.contains("edit by hand"));
    assert!(replace(&store, Replacement::Undo).unwrap_err().message.contains("edit by hand"));

    // A whole new text takes its place, and Undo brings it back.
    replace(&store, Replacement::Text(Source::new(store.file(), TEXT))).unwrap();
    assert_eq!((on_file(&store), store.look_at_file()), (TEXT.to_owned(), None));
    replace(&store, Replacement::Undo).unwrap();
    assert_eq!(on_file(&store), edited.replace("90", "50"));
}

#[test]
fn a_file_that_is_half_written_is_left_alone_and_is_not_quoted() {
    let (_folder, store) = store_of(TEXT);
    for half in ["", "[robot", "[web]\ntoken = 'my-secret-wor"] {
        fs::write(store.file(), half).unwrap();
        assert!(set(&store, "robot.speed_percent", 50).unwrap_err().message.contains("unfinished"));
        let told = store.look_at_file().unwrap() + &replace(&store, Replacement::File).unwrap_err().message;
        assert!(on_file(&store) == half && !told.contains("secret"), "{told}");
    }
}

#[test]
fn a_writer_is_refused_only_for_a_key_that_somebody_else_has_changed_since_it_read_the_file() {
    let (_folder, store) = store_of(TEXT);
    let revision = revision_of(store.on_file().unwrap().as_ref());
    set(&store, "robot.speed_percent", 50).unwrap();
    let seen = store.text_of(&revision).unwrap();
    assert!(set_since(&store, Some(&seen), "robot.speed_percent", 60).unwrap_err().message.contains("somebody else"));
    set_since(&store, Some(&seen), "records.keep_runs", 5).unwrap();
    assert!(store.replace(&Replacement::Text(seen), Some(&revision), |text| Config::parse_fully(&text)).is_err());
    assert!(on_file(&store).contains("= 50 # gently") && on_file(&store).contains("keep_runs = 5"));
}

#[test]
fn the_page_s_address_is_followed_at_once_and_nothing_else_with_it() {
    let (_folder, store) = store_of(TEXT);
    fs::write(store.file(), TEXT.replace("90", "9")).unwrap();
    ConfigStore::open_leniently(store.file()).move_page("127.0.0.1:9".parse().unwrap()).unwrap();
    assert!(store.look_at_file().is_some());
    let accepted = store.accepted().unwrap();
    assert_eq!((accepted.web.listen.port(), accepted.description.robot.speed_percent), (9, 90.0));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_token_goes_wherever_it_is_written_and_no_setting_changes(
        token in "[A-Za-z0-9_-]{12,24}",
        form in 0..6usize,
        remark in "[ -~]{0,20}",
    ) {
        let robot = "[camera]\nkind = 'command'\ncommand = ['cam', '#token=kept']\n";
        let text = match form {
            0 => format!("{robot}[web]\n# {remark}\ntoken = '{token}' # {token}\n"),
            1 => format!("web = {{ visitor_token = \"{token}\" }}\n{robot}"),
            2 => format!("web.token = '{token}'\n# {remark}{token}{remark}\n{robot}"),
            3 => format!("# http://robot.local/?token={token} {remark}\n{robot}"),
            4 => format!("{robot}[web]\n#token = \"{token}\"\n"),
            _ => format!("{} # ?token={token}\n", robot.trim_end()),
        };
        let before = Source::new("robot.toml", &text);
        let after = without_tokens(&before, &[]);
        prop_assert!(!after.text().contains(&token) && same_settings(&before, &after), "{}", after.text());
    }
}

/// The config after a person has put the servo `joint` of a preset at each pulse, and said which position that is.
fn tuned(preset: &str, joint: &str, taps: &[(&str, f64)]) -> Result<crate::run::Description, crate::error::Failure> {
    let mut source = Source::new(preset, crate::daemon::tests::preset(preset));
    let robot = Config::parse(&source).unwrap().description;
    let joint = robot.joint_named(joint).unwrap();
    for &(name, us) in taps {
        let mut written = Ok(());
        let at_deg = robot.servo(joint).unwrap().angle_deg(us);
        source = source.edited(|document| written = positions::write(document, &robot, (joint, at_deg), name)).unwrap();
        written?;
        Config::parse_fully(&source)?;
    }
    Ok(Config::parse_fully(&source)?.description)
}

#[test]
fn a_real_cubotino_s_cover_is_tuned_in_any_order_and_eased_stays_beside_shut() {
    let taps = [("shut", 1480.0), ("open", 1120.0), ("read", 960.0), ("out", 580.0), ("holding", 1440.0)];
    for order in [[0, 1, 2, 3, 4], [3, 2, 1, 0, 4], [1, 0, 3, 2, 4], [3, 1, 2, 0, 4], [2, 3, 1, 0, 4]] {
        let robot = tuned("cubotino", "cover", &order.map(|index| taps[index])).unwrap();
        let scale = robot.servo(robot.joint_named("cover").unwrap()).unwrap();
        let width = |name| scale.positions_us().find(|(known, _)| *known == name).unwrap().1;
        assert_eq!(taps.map(|(name, _)| (name, width(name))), taps, "{order:?}");
        assert!((1450.0..1480.0).contains(&width("eased")), "{order:?}");
    }
}

#[test]
fn a_jaw_that_stands_open_is_not_taken_for_shut() {
    let robot = Config::parse(&Source::new("otvinta", crate::daemon::tests::preset("otvinta"))).unwrap().description;
    let scale = robot.servo(robot.joint_named("up_jaw").unwrap()).unwrap();
    let open_us = scale.positions_us().find(|(name, _)| *name == "open").unwrap().1;
    let refusal = tuned("otvinta", "up_jaw", &[("shut", open_us)]).err().unwrap();
    assert_eq!(refusal.problem, Some(crate::error::Problem::PositionTaken));
}
