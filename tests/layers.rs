//! Imports point one way.

mod common;

use std::path::{Path, PathBuf};

/// The product's source files under `path`, with their text up to their inline tests.
fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    if path.file_stem().is_some_and(|name| name.to_string_lossy().ends_with("tests")) {
        return Vec::new();
    }
    match std::fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => {
            let text = std::fs::read_to_string(path).unwrap();
            vec![(path.to_owned(), text.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned())]
        }
    }
}

#[test]
fn each_layer_uses_only_those_below_it() {
    for (layer, allowed) in [
        ("cube", &[][..]),
        ("solve", &["cube", "files"]),
        ("vision", &["cube", "settings"]),
        ("robot", &["cube", "settings"]),
        ("sim", &["cube"]),
        ("hardware", &["robot", "settings", "failure"]),
    ] {
        for (path, text) in sources(Path::new(&common::project_file(&format!("src/{layer}")))) {
            for after in text.split("crate::").skip(1) {
                let used: String = after.chars().take_while(|c| c.is_alphanumeric()).collect();
                assert!(used == layer || allowed.contains(&used.as_str()), "{path:?} uses `{used}`");
            }
            assert!(!text.contains("tokio"), "{path:?}");
        }
    }
}
