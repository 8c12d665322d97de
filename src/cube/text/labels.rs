//! Separates labels, such as the name of a face, from the words that are stickers.

use std::ops::Range;

use crate::cube::Face;

/// The parts of `text` that stand before `:` or `=`, or are called like `np.array(`; and NumPy's `dtype=…`.
pub(super) fn label_spans(text: &str) -> Vec<Range<usize>> {
    let span = |(at, sign): (usize, &str)| {
        let before = &text[..at];
        let name = if sign == "(" { before } else { before.trim_end_matches(['"', '\'', ' ']) };
        let start = name.trim_end_matches(|c: char| c.is_alphanumeric() || "._".contains(c)).len();
        let line = before.rsplit('\n').next().unwrap_or("");
        match sign {
            "(" => start..at,
            _ if name.ends_with("dtype") => start..text[at..].find(')').map_or(text.len(), |end| at + end),
            // The first label of a line may have several words.
            _ if !line.contains([':', '=', ',', '[']) => at - line.len()..at,
            _ => start..at,
        }
    };
    text.match_indices([':', '=', '(']).map(span).collect()
}

pub(super) fn named_face(label: &str) -> Option<Face> {
    const NAMES: [&[&str]; 6] = [
        &["u", "up", "top", "upper", "上", "顶"],
        &["r", "right", "右"],
        &["f", "front", "前"],
        &["d", "down", "bottom", "下", "底"],
        &["l", "left", "左"],
        &["b", "back", "rear", "后", "後"],
    ];
    let label = label.to_lowercase();
    let label = label.trim_end_matches('面').trim_end_matches("face");
    Face::ALL.into_iter().find(|face| NAMES[face.index()].contains(&label))
}
