//! Reads move sequences in the spellings that people and solvers use.
//!
//! ```text
//! sequence = { item }
//! item     = ( [ depths ] layer | "(" sequence ")" | "[" sequence [ ("," | ":") sequence ] "]" ) amount
//! depths   = digit [ "-" digit ]
//! amount   = digits, and a sign of inversion before or after them
//! ```

#[cfg(test)]
mod tests;
mod wrapping;

use super::invisible::{is_invisible, plain};
use super::moves::inverse;
use super::{Face, Layer, Move};
use crate::error::{Code, Failure};
use wrapping::unwrapped;

/// The longest text, in bytes.
pub(super) const MAX_TEXT: usize = 100_000;
/// The most moves in a sequence once repeats are written out.
pub(super) const MAX_MOVES: usize = 10_000;
/// The deepest nesting of brackets.
pub(super) const MAX_DEPTH: usize = 16;

/// Apostrophes as keyboards, phones and word processors make them, and other signs of inversion.
const INVERSE: &[char] = &['\'', '’', '‘', 'ʼ', '′', '`', 'i', '-', '−', '–'];

/// Why some text is no move sequence. It prints the place, the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct NotationError {
    code: Code,
    message: String,
}

impl NotationError {
    /// The kind of fault: `syntax` or `limit`.
    pub fn code(&self) -> &'static str {
        self.code.into()
    }
}

impl From<NotationError> for Failure {
    fn from(error: NotationError) -> Failure {
        Failure::new(error.code, error)
    }
}

/// Reads Singmaster notation with wide moves, slices, rotations, repeats, commutators, conjugates
/// and comments, also in quotes, as a list or after a label; up to 10,000 moves and 16 levels of brackets.
pub fn parse_moves(text: &str) -> Result<Vec<Move>, NotationError> {
    if text.len() > MAX_TEXT {
        let message = format!("the moves take {} bytes and the limit is {MAX_TEXT}; split them up", text.len());
        return Err(NotationError { code: Code::Limit, message });
    }
    parse_bare(&unwrapped(&plain(text), |label| parse_bare(label).is_ok()))
}

fn parse_bare(text: &str) -> Result<Vec<Move>, NotationError> {
    let is_spaced = text.trim().contains(char::is_whitespace) && text.contains(|c: char| c.is_ascii_uppercase());
    let mut parser = Parser { text, rest: text, is_spaced };
    let moves = parser.sequence(0, false)?;
    match parser.peek() {
        None => Ok(moves),
        Some(stray) => {
            Err(parser.error(Code::Syntax, parser.rest, &format!("{stray:?} belongs to no opening bracket")))
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    /// It has capitals and spaces, so some small letters by themselves are unlike the rest of it.
    is_spaced: bool,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn eat(&mut self, any_of: &[char]) -> bool {
        self.rest.strip_prefix(any_of).map(|rest| self.rest = rest).is_some()
    }

    /// An error at the point where `rest` was left to read.
    fn error(&self, code: Code, rest: &str, cause: &str) -> NotationError {
        let before = &self.text[..self.text.len() - rest.len()];
        let column = before.rsplit('\n').next().map_or(0, |line| line.chars().count()) + 1;
        let line = match self.text.trim_end().contains('\n') {
            true => format!("line {}, ", before.matches('\n').count() + 1),
            false => String::new(),
        };
        NotationError { code, message: format!("{line}character {column}: {cause}") }
    }

    fn too_long(&self, at: &str) -> NotationError {
        self.error(Code::Limit, at, &format!("this comes to more than {MAX_MOVES} moves; use fewer or smaller repeats"))
    }

    /// Passes over spaces, comments, a solver's note of the length, and what parts moves from each
    /// other. Between square brackets a comma has a meaning, and stays.
    fn skip_filler(&mut self, in_square: bool) -> Result<(), NotationError> {
        loop {
            self.rest = self.rest.trim_start_matches(|c: char| {
                c.is_whitespace() || is_invisible(c) || ".;·_→".contains(c) || (c == ',' && !in_square)
            });
            self.rest = if self.rest.starts_with("//") || self.rest.starts_with('#') {
                self.rest.trim_start_matches(|c| c != '\n' && c != '\r')
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                let unclosed = || self.error(Code::Syntax, self.rest, "this comment never ends; close it with */");
                comment.split_once("*/").ok_or_else(unclosed)?.1
            } else if let Some(rest) = self.rest.strip_prefix("->").or_else(|| after_length_note(self.rest)) {
                rest
            } else {
                return Ok(());
            };
        }
    }

    fn sequence(&mut self, depth: usize, in_square: bool) -> Result<Vec<Move>, NotationError> {
        let mut moves = Vec::new();
        loop {
            self.skip_filler(in_square)?;
            let start = self.rest;
            match self.peek() {
                None | Some(')' | ']' | '}' | ',' | ':') => return Ok(moves),
                Some(open @ ('(' | '[' | '{')) => moves.extend(self.group(open, depth + 1)?),
                Some(_) => moves.extend(self.single()?),
            }
            if moves.len() > MAX_MOVES {
                return Err(self.too_long(start));
            }
        }
    }

    /// The run of letters that begins here, if it is a word such as `sexy` and not moves with no spaces.
    fn word(&self) -> Option<&'a str> {
        let before = self.text[..self.text.len() - self.rest.len()].chars().next_back();
        if before.is_some_and(char::is_alphabetic) {
            return None;
        }
        let after = self.rest.trim_start_matches(char::is_alphabetic);
        let run = &self.rest[..self.rest.len() - after.len()];
        let is_apart = |c: Option<char>| c.is_none_or(|c| !c.is_ascii_digit() && !INVERSE.contains(&c));
        // Slices are written in capitals and rotations in small letters, and words heed neither.
        let is_word = match run.chars().skip(1).all(char::is_lowercase) {
            true if run.contains(['m', 'e', 's']) => true,
            true => {
                self.is_spaced
                    && run.starts_with(char::is_lowercase)
                    && is_apart(before)
                    && is_apart(after.chars().next())
            }
            false => !run.contains(char::is_lowercase) && run.contains('E') && run.contains(['X', 'Y', 'Z']),
        };
        Some(run).filter(|run| is_word && run.trim_end_matches(['w', 'i']).chars().count() >= 3)
    }

    /// The layers of `2R` or `2-3Rw`, counted from the face.
    fn depths(&mut self) -> (Option<u8>, Option<u8>) {
        let (length, first, last) = match *self.rest.as_bytes() {
            [first @ b'1'..=b'3', b'-', last @ b'1'..=b'3', ..] if first <= last => {
                (3, Some(first - b'0'), last - b'0')
            }
            [last @ b'1'..=b'3', ..] => (1, None, last - b'0'),
            _ => return (None, None),
        };
        if !self.rest[length..].starts_with(|c: char| Face::from_letter(c.to_ascii_uppercase()).is_some()) {
            return (None, None);
        }
        self.rest = &self.rest[length..];
        (first, Some(last))
    }

    fn single(&mut self) -> Result<Option<Move>, NotationError> {
        if let Some(word) = self.word() {
            let cause =
                format!("{word:.20} is a word; write out the moves that it stands for, or put spaces between them");
            return Err(self.error(Code::Syntax, self.rest, &cause));
        }
        let (first, last) = self.depths();
        let start = self.rest;
        let letter = self.peek().unwrap_or(' ');
        self.eat(&[letter]);
        let (layer, way) = match (letter, Face::from_letter(letter.to_ascii_uppercase())) {
            (_, Some(face)) if self.eat(&['w', 'W']) || letter.is_lowercase() => {
                layers(face, first.unwrap_or(1), last.unwrap_or(2))
            }
            (_, Some(face)) => layers(face, first.or(last).unwrap_or(1), last.unwrap_or(1)),
            ('M' | 'm', _) => (Layer::M, 1),
            ('E' | 'e', _) => (Layer::E, 1),
            ('S' | 's', _) => (Layer::S, 1),
            ('x' | 'X', _) => (Layer::X, 1),
            ('y' | 'Y', _) => (Layer::Y, 1),
            ('z' | 'Z', _) => (Layer::Z, 1),
            _ => return Err(self.error(Code::Syntax, start, &no_move(letter))),
        };
        let (count, inverted) = self.amount()?;
        let quarters = way * (count % 4) as i32;
        Ok(Move::new(layer, if inverted { -quarters } else { quarters }))
    }

    fn group(&mut self, open: char, depth: usize) -> Result<Vec<Move>, NotationError> {
        let start = self.rest;
        if depth > MAX_DEPTH {
            return Err(self.error(
                Code::Limit,
                start,
                &format!("brackets nest more than {MAX_DEPTH} deep; flatten them"),
            ));
        }
        if is_old_rotation(start) {
            let cause = "a small letter alone in square brackets is a rotation to some and a wide move to others; \
                         write x, y or z, or leave the brackets out";
            return Err(self.error(Code::Syntax, start, cause));
        }
        self.eat(&[open]);
        let square = open == '[';
        let mut moves = self.sequence(depth, square)?;
        let commutator = self.peek() == Some(',');
        if square && self.eat(&[',', ':']) {
            let second = self.sequence(depth, square)?;
            let undo_second = if commutator { inverse(&second) } else { Vec::new() };
            moves = [moves.as_slice(), &second, &inverse(&moves), &undo_second].concat();
        }
        let close = match open {
            '(' => ')',
            '[' => ']',
            _ => '}',
        };
        if !self.eat(&[close]) {
            return Err(match self.peek() {
                None => self.error(Code::Syntax, start, &format!("{open:?} is never closed; add {close:?}")),
                Some(other) => self.error(Code::Syntax, self.rest, &format!("{other:?} stands where {close:?} should")),
            });
        }
        self.skip_times_sign();
        let (count, inverted) = self.amount()?;
        if moves.len().saturating_mul(count) > MAX_MOVES {
            return Err(self.too_long(start));
        }
        Ok(if inverted { inverse(&moves) } else { moves }.repeat(count))
    }

    /// Passes over the sign in `(R U)*3` and `(R U)x2`. After a space `x2` is the rotation, but nobody
    /// writes a rotation with a count above two.
    fn skip_times_sign(&mut self) {
        let rest = self.rest.trim_start_matches(' ');
        let after = |signs: &[char]| rest.strip_prefix(signs).map(|count| count.trim_start_matches(' '));
        let count = |text: &'a str| leading_digits(text).parse::<f64>().ok();
        let times = after(&['*', '×', '^']).filter(|text| count(text).is_some());
        let is_repeat = |text: &'a str, count: f64| {
            count > 2.0 || (rest == self.rest && !text[leading_digits(text).len()..].starts_with(INVERSE))
        };
        let letter =
            rest.strip_prefix(['x', 'X']).filter(|text| count(text).is_some_and(|count| is_repeat(text, count)));
        self.rest = times.or(letter).unwrap_or(self.rest);
    }

    /// How often, and whether backwards.
    fn amount(&mut self) -> Result<(usize, bool), NotationError> {
        let before = self.sign();
        let digits = leading_digits(self.rest);
        let count = match digits.parse::<usize>() {
            Ok(count) if count <= MAX_MOVES => count,
            _ if !digits.is_empty() => return Err(self.too_long(self.rest)),
            _ => 1,
        };
        self.rest = &self.rest[digits.len()..];
        Ok((count, before.or_else(|| self.sign()).unwrap_or(false)))
    }

    /// Takes a sign of direction, and says whether it means backwards.
    fn sign(&mut self) -> Option<bool> {
        if self.eat(&['+']) {
            return Some(false);
        }
        (!self.rest.starts_with("->") && self.eat(INVERSE)).then_some(true)
    }
}

/// What turns the layers from `first` to `last` as `face` turns, and whether that is forwards or backwards.
fn layers(face: Face, first: u8, last: u8) -> (Layer, i32) {
    // U, R and F turn as the rotations do; the slices follow D, L and F.
    let axis = face.index() % 3;
    let way = if face.index() < 3 { 1 } else { -1 };
    match (first, last) {
        (1, 1) => (Layer::Face(face), 1),
        (1, 2) => (Layer::Wide(face), 1),
        (1, _) => ([Layer::Y, Layer::X, Layer::Z][axis], way),
        (2, 2) => ([Layer::E, Layer::M, Layer::S][axis], if axis == 2 { way } else { -way }),
        (2, _) => (Layer::Wide(face.opposite()), -1),
        _ => (Layer::Face(face.opposite()), -1),
    }
}

fn no_move(letter: char) -> String {
    if letter.is_ascii_digit() {
        format!(
            "{letter:?} follows no move; write it straight after one, as in R2. Layers beyond the third are not known"
        )
    } else if letter == '+' || (letter != 'i' && INVERSE.contains(&letter)) {
        format!("{letter:?} follows no move; a move takes one such sign, with no space before it")
    } else {
        format!("{letter:?} is not a move; use U R F D L B, r or Rw, M E S or x y z, then ' or 2")
    }
}

/// Whether `text` starts with the like of `[r]` or `[u2]`, which older scrambles use for rotations.
fn is_old_rotation(text: &str) -> bool {
    let amount = text.strip_prefix('[').and_then(|text| text.strip_prefix(['u', 'r', 'f', 'd', 'l', 'b']));
    amount.is_some_and(|amount| amount.trim_start_matches(['2', '\'', '’']).starts_with(']'))
}

fn leading_digits(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len()]
}

/// What follows a note such as `(20f)`, `(18f*)`, `(26q, 20f)` or `(21 moves)` at the start of `text`.
fn after_length_note(text: &str) -> Option<&str> {
    const UNITS: [&str; 13] = ["", "f", "q", "s", "h", "e", "htm", "ftm", "qtm", "stm", "etm", "move", "moves"];
    const LONGEST: usize = 40;
    let inner = text.strip_prefix('(')?;
    let end = inner.bytes().take(LONGEST).position(|byte| byte == b')')?;
    let is_length = |part: &str| {
        let digits = leading_digits(part);
        let unit = part[digits.len()..].trim_end_matches('*').trim();
        !digits.is_empty() && UNITS.iter().any(|known| unit.eq_ignore_ascii_case(known))
    };
    inner[..end].split(',').map(str::trim).all(is_length).then(|| &inner[end + 1..])
}
