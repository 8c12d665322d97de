//! Removes what people paste around moves: a label or a number before a line, quotes, and the punctuation of a
//! printed list. These are overwritten with spaces, so that an error still points at the right character.

use crate::cube::invisible::is_invisible;

const QUOTES: [(char, char); 6] = [('"', '"'), ('\'', '\''), ('`', '`'), ('“', '”'), ('‘', '’'), ('„', '“')];

fn blank(text: &str) -> String {
    text.chars().map(|c| if c == '\n' { c } else { ' ' }).collect()
}

fn is_space(c: char) -> bool {
    c.is_whitespace() || is_invisible(c)
}

/// `text` with only its moves left. A label that `is_moves` could be a part of them, and stays.
pub(super) fn unwrapped(text: &str, is_moves: impl Fn(&str) -> bool) -> String {
    let unlabel = |line: &str| {
        let (label, rest) = line.split_at(label_length(line, &is_moves));
        blank(label) + rest
    };
    let text: String = text.split_inclusive('\n').map(unlabel).collect();
    unquoted(&text).or_else(|| unlisted(&text)).unwrap_or(text)
}

/// The bytes taken by a number such as `3.`, and then by a name such as `Solution:` or `moves =`.
fn label_length(line: &str, is_moves: impl Fn(&str) -> bool) -> usize {
    let start = line.trim_start_matches(is_space);
    let after_digits = start.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = after_digits.strip_prefix(['.', ')', ':']).filter(|_| after_digits != start).unwrap_or(line);
    let is_name = |name: &str| {
        let first = name.split(is_space).find(|word| !word.is_empty()).unwrap_or("");
        let is_word = first == "F2L" || (!first.starts_with(['(', '#', '/']) && !is_moves(first));
        is_word && !name.contains('[') && !name.contains("//")
    };
    line.len() - rest.split_once([':', '=']).filter(|(name, _)| is_name(name)).map_or(rest, |(_, moves)| moves).len()
}

/// For a text that is one quoted string, or a list of them.
fn unquoted(text: &str) -> Option<String> {
    let is_between = |c: char| is_space(c) || "[](){},;.".contains(c);
    let opening = |text: &str| QUOTES.into_iter().find(|(open, _)| text.starts_with(*open));
    let mut rest = text;
    let mut moves = String::new();
    loop {
        let next = rest.trim_start_matches(is_between);
        moves += &blank(&rest[..rest.len() - next.len()]);
        let Some((open, close)) = opening(next) else { return (next.is_empty() && rest != text).then_some(moves) };
        let inner = &next[open.len_utf8()..];
        // An apostrophe is also a move's sign, so only one that the next string or the end follows can close.
        let closes = |&(at, _): &(usize, &str)| {
            let after = &inner[at + close.len_utf8()..];
            let next = after.trim_start_matches(is_between);
            next.is_empty() || (next != after && opening(next).is_some())
        };
        let (end, _) = inner.match_indices(close).find(closes)?;
        moves += &format!(" {} ", inner[..end].replace("\\'", "' "));
        rest = &inner[end + close.len_utf8()..];
    }
}

/// For `[R, U, F]`. With one comma it is a commutator.
fn unlisted(text: &str) -> Option<String> {
    let items = text.trim_matches(is_space).strip_prefix('[')?.strip_suffix(']')?;
    (items.matches(',').count() >= 2 && !items.contains(['[', ']', ':'])).then(|| text.replace(['[', ']'], " "))
}
