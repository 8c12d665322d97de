//! The boards and cameras that are plugged in, for a person to choose from. None is opened.

use std::fs;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Serialize;

#[derive(Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct Found {
    /// What its maker calls it.
    pub name: String,
    /// Its steadiest name, for `board.port` or `camera.device`.
    pub path: PathBuf,
}

/// What `folder` holds, in the order of the names.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    entries.sort();
    entries
}

/// The USB devices of a `class` under `root`. A name among its `links` outlasts replugging, and the kernel's does not.
fn on_usb(root: &Path, class: &str, links: &[&str], wanted: impl Fn(&Path) -> bool) -> Vec<Found> {
    let describe = |entry: PathBuf| {
        let device = fs::canonicalize(entry.join("device")).ok().filter(|_| wanted(&entry))?;
        let usb = device.ancestors().find(|above| above.join("idVendor").exists())?;
        let node = root.join("dev").join(entry.file_name()?);
        let leads_there = |link: &PathBuf| fs::canonicalize(link).is_ok_and(|target| target == node);
        let link = links.iter().flat_map(|folder| entries(&root.join(folder))).find(leads_there);
        let name = fs::read_to_string(usb.join("product")).unwrap_or_else(|_| "USB device".to_owned());
        Some(Found { name: name.trim().to_owned(), path: link.unwrap_or(node) })
    };
    entries(&root.join("sys/class").join(class)).into_iter().filter_map(describe).collect()
}

pub(crate) fn boards(root: &Path) -> Vec<Found> {
    on_usb(root, "tty", &["dev/serial/by-id", "dev/serial/by-path"], |_| true)
}

/// Twin webcams have one serial number, so they are told apart by their sockets. A webcam's second node has no pictures.
pub(crate) fn webcams(root: &Path) -> Vec<Found> {
    let has_pictures = |entry: &Path| fs::read_to_string(entry.join("index")).is_ok_and(|index| index.trim() == "0");
    let alone = on_usb(root, "video4linux", &["dev/v4l/by-id"], has_pictures);
    if alone.len() < 2 { alone } else { on_usb(root, "video4linux", &["dev/v4l/by-path"], has_pictures) }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn a_usb_port_is_found_by_its_steady_name_and_a_built_in_one_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        for (tty, device) in [("ttyACM0", "sys/usb/1-1/1-1:1.0"), ("ttyS0", "sys/platform/uart")] {
            for made in [device, &format!("sys/class/tty/{tty}"), "dev/serial/by-id"] {
                fs::create_dir_all(root.join(made)).unwrap();
            }
            symlink(root.join(device), root.join(format!("sys/class/tty/{tty}/device"))).unwrap();
            fs::write(root.join("dev").join(tty), "").unwrap();
        }
        fs::write(root.join("sys/usb/1-1/idVendor"), "2341\n").unwrap();
        fs::write(root.join("sys/usb/1-1/product"), "Uno\n").unwrap();
        symlink("../../ttyACM0", root.join("dev/serial/by-id/usb-Uno")).unwrap();
        assert_eq!(boards(&root), [Found { name: "Uno".into(), path: root.join("dev/serial/by-id/usb-Uno") }]);
        assert_eq!(webcams(&root), []);
    }
}
