//! TOML files that people edit: reading them as editors save them, pointing at the line that is
//! wrong, and changing them without losing a comment.

mod hints;
mod values;

use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml_edit::{Document, DocumentMut, Item, Value};

use crate::files;

pub(crate) use hints::suggest;
pub(crate) use values::{Whole, word};

/// The largest settings file, in bytes.
const MAX_BYTES: u64 = 256 * 1024;

/// A settings file that cannot be used. It prints as `FILE, line N: cause and remedy`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", file.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub(crate) struct SettingsError {
    file: PathBuf,
    line: Option<usize>,
    cause: String,
}

/// A value that parses but cannot work, under its dotted key.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{key}` {reason}")]
pub(crate) struct Invalid {
    pub key: String,
    /// Continues a sentence that begins with the key.
    pub reason: String,
}

impl Invalid {
    pub fn new(key: impl Into<String>, reason: impl Into<String>) -> Invalid {
        Invalid { key: key.into(), reason: reason.into() }
    }

    /// Checks that each key of a table is one of the `known`.
    pub fn unless_known<'a>(
        table: &str,
        keys: impl IntoIterator<Item = &'a String>,
        known: impl Iterator<Item = &'a str>,
    ) -> Result<(), Invalid> {
        let known: Vec<&str> = known.collect();
        match keys.into_iter().find(|key| !known.contains(&key.as_str())) {
            Some(key) => Err(Invalid::new(format!("{table}.{key}"), format!("is unknown; {}", suggest(key, &known)))),
            None => Ok(()),
        }
    }

    /// Checks that a number lies in a range.
    pub fn unless_within(key: &str, value: f64, least: f64, most: f64) -> Result<(), Invalid> {
        match (least..=most).contains(&value) {
            true => Ok(()),
            false => Err(Invalid::new(key, format!("is {value}, but must be from {least} to {most}"))),
        }
    }
}

/// The text of one settings file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Source {
    path: PathBuf,
    text: String,
}

impl Source {
    /// Text that is named `path` in messages.
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Source {
        Source { path: path.into(), text: files::decode_text(text.as_bytes()) }
    }

    pub fn read(path: &Path) -> Result<Source, SettingsError> {
        Source::read_if_present(path)?
            .ok_or_else(|| Source::new(path, "").error(None, "there is no such file; check the path".to_owned()))
    }

    pub fn read_if_present(path: &Path) -> Result<Option<Source>, SettingsError> {
        match files::read_at_most(path, MAX_BYTES) {
            Ok(bytes) => Ok(Some(Source { path: path.to_owned(), text: files::decode_text(&bytes) })),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            Err(error) => {
                let cause = format!("cannot be read: {error}; check that it is a TOML file that this user may read");
                Err(Source::new(path, "").error(None, cause))
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, SettingsError> {
        toml::from_str(&self.text).map_err(|error| self.toml_error(error.span(), error.message()))
    }

    /// Places `invalid` at the line of its key, or of the nearest table that the file has.
    pub fn locate(&self, invalid: &Invalid) -> SettingsError {
        let offset = Document::parse(self.text.as_str()).ok().and_then(|document| {
            let mut item = document.as_item();
            let mut offset = None;
            for name in invalid.key.split('.') {
                let Some((key, inner)) = item.as_table_like().and_then(|table| table.get_key_value(name)) else {
                    break;
                };
                (item, offset) = (inner, key.span().map(|span| span.start).or(offset));
            }
            offset
        });
        self.error(offset.map(|offset| self.line_at(offset)), invalid.to_string())
    }

    /// The file with `change` made to it, comments and order kept. Nothing is written yet.
    pub fn edited(&self, change: impl FnOnce(&mut DocumentMut)) -> Result<Source, SettingsError> {
        let parsed = self.text.parse::<DocumentMut>();
        let mut document = parsed.map_err(|error| self.toml_error(error.span(), error.message()))?;
        // In a file of comments alone they count as its tail; they belong above what is added.
        let heading = if document.is_empty() { self.text.as_str() } else { "" };
        if !heading.is_empty() {
            document.set_trailing("");
        }
        change(&mut document);
        let gap = if heading.is_empty() || heading.ends_with('\n') { "" } else { "\n" };
        Ok(Source { path: self.path.clone(), text: format!("{heading}{gap}{document}") })
    }

    /// Writes the file atomically, and keeps what it held as `FILE.bak`. A file with CR LF line
    /// ends keeps them.
    pub fn save(&self) -> Result<(), SettingsError> {
        let write = || -> io::Result<()> {
            let mut text = self.text.clone();
            match files::read_at_most(&self.path, MAX_BYTES) {
                Ok(old) => {
                    if old.windows(2).any(|pair| pair == b"\r\n") {
                        text = text.replace('\n', "\r\n");
                    }
                    let mut backup = self.path.clone().into_os_string();
                    backup.push(".bak");
                    files::write_atomically(Path::new(&backup), &old)?;
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
            files::write_atomically(&self.path, text.as_bytes())
        };
        write().map_err(|error| {
            self.error(None, format!("cannot be written: {error}; check its folder's permissions and free space"))
        })
    }

    fn line_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }

    fn toml_error(&self, span: Option<std::ops::Range<usize>>, message: &str) -> SettingsError {
        let line = span.map(|span| self.line_at(span.start));
        let text = line.and_then(|line| self.text.lines().nth(line - 1)).unwrap_or("");
        self.error(line, hints::explain(message, text))
    }

    fn error(&self, line: Option<usize>, cause: String) -> SettingsError {
        SettingsError { file: self.path.clone(), line, cause }
    }
}

/// Removes a key of the form `table.key`, if it is there.
pub(crate) fn unset(document: &mut DocumentMut, key: &str) {
    if let Some((table, name)) = key.split_once('.') {
        document.get_mut(table).and_then(Item::as_table_like_mut).map(|table| table.remove(name));
    }
}

/// Sets a dotted key, making its tables where needed and keeping the comments around an old value.
pub(crate) fn set(document: &mut DocumentMut, key: &str, value: impl Into<Value>) {
    let mut item = document.as_item_mut();
    for name in key.split('.') {
        if !item.is_table_like() {
            let mut table = toml_edit::Table::new();
            table.set_implicit(true);
            *item = Item::Table(table);
        }
        item = &mut item[name];
    }
    let mut value = value.into();
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}
