//! The text of a settings file, and errors that point at one of its lines.

use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};
use toml_edit::DocumentMut;

use super::hints;
use super::invalid::Invalid;
use super::section::Section;
use crate::error::{Code, Failure};
use crate::files::{self, Rights};

/// The largest settings file, in bytes.
const MAX_BYTES: u64 = 256 * 1024;

const ABOUT_A_TOKEN: &str = "this line is wrong, and is not quoted here, as it may hold a token; remove it, and let \
    `cubebot link --new-token` make one";

/// A settings file that cannot be used. It prints as `FILE, line N: cause and remedy`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}: {cause}", file.display(), line.map(|line| format!(", line {line}")).unwrap_or_default())]
pub(crate) struct SettingsError {
    file: PathBuf,
    line: Option<usize>,
    cause: String,
}

impl SettingsError {
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl From<SettingsError> for Failure {
    fn from(error: SettingsError) -> Failure {
        Failure::new(Code::Config, error)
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

    /// The same for text that somebody has sent, which may be too long for a file.
    pub fn given(path: &Path, text: &str) -> Result<Source, SettingsError> {
        let source = Source::new(path, text);
        match text.len() as u64 {
            ..=MAX_BYTES => Ok(source),
            _ => Err(source.refuse(&format!("would be over the limit of {MAX_BYTES} bytes; shorten it"))),
        }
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

    /// Whether it holds nothing but comments, or not even those, as a power cut can leave a file.
    pub fn has_no_key(&self) -> bool {
        DeTable::parse(&self.text.replace('\0', "")).is_ok_and(|root| root.get_ref().is_empty())
    }

    /// The whole file as one value.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, SettingsError> {
        self.read_with(|root| root.whole())
    }

    /// Lets `read` take the file apart, and points at the line of whatever it finds wrong.
    pub fn read_with<T>(&self, read: impl FnOnce(&Section) -> Result<T, Invalid>) -> Result<T, SettingsError> {
        let root = DeTable::parse(&self.text).map_err(|error| self.toml_error(error.span(), error.message()))?;
        Section::root(&root).and_then(|root| read(&root)).map_err(|invalid| self.locate(&invalid))
    }

    /// An error about the file as a whole.
    pub fn refuse(&self, cause: &str) -> SettingsError {
        self.error(None, cause.to_owned())
    }

    /// Places `invalid` at the line of its key, or of the nearest table that the file has.
    pub fn locate(&self, invalid: &Invalid) -> SettingsError {
        let (key, reason) = match invalid {
            Invalid::Unworkable { key, reason } => (key, reason),
            Invalid::Unreadable(error) => return self.toml_error(error.span(), error.message()),
        };
        let root = DeTable::parse(&self.text).ok().map(|root| DeValue::Table(root.into_inner()));
        let mut value = root.as_ref();
        let mut offset = None;
        for name in key.split('.') {
            let inner = value.and_then(|value| match value {
                DeValue::Array(items) => {
                    items.get(name.parse::<usize>().ok()?.checked_sub(1)?).map(|at| (at.span(), at))
                }
                _ => value.as_table()?.get_key_value(name).map(|(key, inner)| (key.span(), inner)),
            });
            offset = inner.as_ref().map(|(span, _)| span.start).or(offset);
            value = inner.map(|(_, inner)| inner.get_ref());
        }
        let unset = if value.is_none() && !reason.starts_with("is missing") { ", left at its default," } else { "" };
        self.error(offset.map(|offset| self.line_at(offset)), format!("`{key}`{unset} {reason}"))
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

    /// Writes the file atomically. A file with CR LF line ends keeps them. With no change, nothing is written.
    pub fn save(&self) -> Result<(), SettingsError> {
        self.write(|_| Ok(()))
    }

    /// The same, and keeps what the file held, if anything, as `FILE.bak`, for no more readers than the file has.
    pub fn save_with_backup(&self) -> Result<(), SettingsError> {
        self.write(|old| files::write_with_rights(&Source::backup_of(&self.path), old, Rights::of(&self.path)))
    }

    fn write(&self, keep_old: impl Fn(&[u8]) -> io::Result<()>) -> Result<(), SettingsError> {
        let write = || -> io::Result<()> {
            let mut text = self.text.clone();
            match files::read_at_most(&self.path, MAX_BYTES) {
                Ok(old) if old.iter().all(|&byte| byte == 0) => {}
                Ok(old) if files::decode_text(&old) == text => return Ok(()),
                Ok(old) => {
                    if old.windows(2).any(|pair| pair == b"\r\n") {
                        text = text.replace('\n', "\r\n");
                    }
                    keep_old(&old)?;
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
            files::write_atomically(&self.path, text.as_bytes())
        };
        write().map_err(|error| self.unwritable(&error))
    }

    pub fn unwritable(&self, error: &io::Error) -> SettingsError {
        self.error(None, format!("cannot be written: {error}; check its folder's permissions and free space"))
    }

    /// Where [`Source::save_with_backup`] keeps what the file at `path` held before.
    pub fn backup_of(path: &Path) -> PathBuf {
        path.with_added_extension("bak")
    }

    fn line_at(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
    }

    fn toml_error(&self, span: Option<std::ops::Range<usize>>, message: &str) -> SettingsError {
        let line = span.map(|span| self.line_at(span.start));
        let text = line.and_then(|line| self.text.lines().nth(line - 1)).unwrap_or("");
        // Errors go into logs, and the parser's message may quote a value as well.
        let cause = if text.contains("token") { ABOUT_A_TOKEN.to_owned() } else { hints::explain(message, text) };
        self.error(line, cause)
    }

    fn error(&self, line: Option<usize>, cause: String) -> SettingsError {
        SettingsError { file: self.path.clone(), line, cause }
    }
}
