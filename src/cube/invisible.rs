//! Handles characters that are invisible or that look like others, for every parser of typed text.

use unicode_normalization::UnicodeNormalization;

/// Marks that editors and web pages leave in pasted text: byte order marks, zero-width spaces,
/// signs of direction, soft hyphens, and the selectors that follow emoji.
pub(super) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}' | '\u{ad}' | '\u{fe0e}' | '\u{fe0f}')
}

/// `text` with full-width letters, raised digits and the like in their plain forms.
pub(super) fn plain(text: &str) -> String {
    // Normalising would split this stand-in for an apostrophe into a space and an accent.
    text.replace('´', "'").nfkc().collect()
}
