//! Finds the stickers in a text, among its spaces, quotes, brackets, ruled lines and labels.

use std::array;
use std::collections::HashMap;

use super::labels::{label_spans, named_face};
use super::layout::Layout;
use crate::cube::invisible::{is_invisible, plain};
use crate::cube::{Face, Stickers};

/// The stickers of a text.
pub(super) struct Typed {
    /// In capitals, unless the case is all that tells two of the six colours apart.
    pub symbols: Vec<String>,
    /// The order of the faces, where each has a label such as `U:` or `front =`.
    pub labels: Option<[Face; 6]>,
    /// The layout that the lengths of its lines show.
    pub shape: Option<Layout>,
}

/// One way to take a text's words.
#[derive(Clone, Copy)]
struct Reading {
    /// A word is one sticker, and not one for each of its letters.
    as_names: bool,
    /// What stands before a colon is a label. Some people part their faces by colons.
    with_labels: bool,
    /// A word that is too rare for a colour is a label too, as in a title.
    without_rare: bool,
}

/// Where `part`, a slice of `text`, begins.
fn offset(text: &str, part: &str) -> usize {
    part.as_ptr().addr() - text.as_ptr().addr()
}

impl Typed {
    /// Words are left out only if that leaves nine each of six colours, or comes nearest to 54.
    pub fn split(text: &str) -> Typed {
        let literal = Typed::of(text, text.matches(|c| !is_separator(c)).map(|symbol| (None, symbol)).collect());
        // Punctuation is a colour like any other when it is one of exactly six symbols.
        if literal.symbols.len() == 54 && literal.tally().len() == 6 {
            return literal;
        }
        let text = plain(text);
        let way =
            |bits: u8| Reading { as_names: bits & 1 != 0, with_labels: bits & 2 == 0, without_rare: bits & 4 != 0 };
        let miss = |typed: &Typed| (typed.colours().is_none(), typed.symbols.len().abs_diff(54));
        let best = (0..8).map(|bits| Typed::read(&text, way(bits))).min_by_key(miss).expect("there are eight");
        // One mark that stands for a sticker is a mistyped colour. Quotes and brackets come in pairs.
        if literal.symbols.len() == 54 && best.symbols.len() == 53 { literal } else { best }
    }

    fn read<'a>(text: &'a str, way: Reading) -> Typed {
        let spans = if way.with_labels { label_spans(text) } else { Vec::new() };
        let is_label = |word: &str| spans.iter().any(|span| span.contains(&offset(text, word)));
        let symbols = |word: &'a str| if way.as_names { vec![word] } else { word.matches(|_| true).collect() };
        let mut counts = HashMap::<String, usize>::new();
        for symbol in words(text).filter(|word| !is_label(word)).flat_map(symbols) {
            *counts.entry(symbol.to_uppercase()).or_default() += 1;
        }
        let mut face = None;
        let mut stickers = Vec::new();
        for word in words(text) {
            if is_label(word) || (way.without_rare && symbols(word).iter().any(|it| counts[&it.to_uppercase()] < 9)) {
                face = named_face(word).or(face);
            } else {
                stickers.extend(symbols(word).into_iter().map(|symbol| (face, symbol)));
            }
        }
        Typed::of(text, stickers)
    }

    /// Each sticker is a slice of `text`, after the face that the latest label has named.
    fn of(text: &str, mut stickers: Vec<(Option<Face>, &str)>) -> Typed {
        let same_line =
            |one: &(_, &str), next: &(_, &str)| !text[offset(text, one.1)..offset(text, next.1)].contains(['\n', '\r']);
        let shape = Layout::drawn(&stickers.chunk_by(same_line).map(<[_]>::len).collect::<Vec<_>>());
        let named: Vec<Option<Face>> = stickers.iter().map(|(face, _)| *face).collect();
        let first = |face: Option<Face>| named.iter().position(|&other| other == face);
        let has_nine = |&face: &Face| named.iter().filter(|&&other| other == Some(face)).count() == 9;
        let labels = (named.len() == 54 && Face::ALL.iter().all(has_nine)).then(|| {
            stickers.sort_by_key(|&(face, _)| first(face));
            array::from_fn(|at| stickers[9 * at].0.expect("each has a face"))
        });
        Typed { symbols: fold_case(stickers.into_iter().map(|(_, symbol)| symbol).collect()), labels, shape }
    }

    /// Each symbol with its count, in the order of first use.
    pub fn tally(&self) -> Vec<(&str, usize)> {
        tally(&self.symbols)
    }

    /// The stickers in typed order, each symbol standing for some colour, if there are nine of each.
    pub fn colours(&self) -> Option<Stickers> {
        self.any_counts().filter(|_| self.tally().iter().all(|&(_, count)| count == 9))
    }

    /// The same for six symbols, however many there are of each.
    pub fn any_counts(&self) -> Option<Stickers> {
        let tally = self.tally();
        let colour = |at: usize| tally.iter().position(|&(symbol, _)| symbol == self.symbols[at]).unwrap_or(0);
        (tally.len() == 6 && self.symbols.len() == 54).then(|| Stickers(array::from_fn(|at| Face::ALL[colour(at)])))
    }
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || c == ',' || is_invisible(c)
}

fn is_decoration(c: char) -> bool {
    c.is_ascii_punctuation()
        || matches!(c, '‘'..='‟' | '«' | '»' | '–' | '—' | '，' | '、' | '。' | '【' | '】' | '─'..='╿')
}

/// The runs of text between separators and decoration.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c| is_separator(c) || is_decoration(c)).filter(|word| !word.is_empty())
}

fn fold_case(symbols: Vec<&str>) -> Vec<String> {
    let typed: Vec<String> = symbols.into_iter().map(str::to_owned).collect();
    if tally(&typed).len() == 6 { typed } else { typed.iter().map(|symbol| symbol.to_uppercase()).collect() }
}

fn tally(symbols: &[String]) -> Vec<(&str, usize)> {
    let mut tally: Vec<(&str, usize)> = Vec::new();
    for symbol in symbols {
        match tally.iter_mut().find(|(seen, _)| seen == symbol) {
            Some((_, count)) => *count += 1,
            None => tally.push((symbol, 1)),
        }
    }
    tally
}
