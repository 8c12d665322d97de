//! Tests the parser on moves as people write them.

use proptest::prelude::*;

use super::{MAX_DEPTH, MAX_MOVES, MAX_TEXT, parse_moves};
use crate::cube::spell;
use crate::cube::tests::any_moves;
use crate::testing::seeded;

#[test]
fn every_spelling_is_read() {
    for (typed, meant) in [
        ("", ""),
        ("RUR'U'", "R U R' U'"),
        ("Rw r' Uw2 M E' S2 x Y' z2", "r r' u2 M E' S2 x y' z2"),
        ("R’ U′ F` Di L‘", "R' U' F' D' L'"),
        ("U+ U- U2 U+2 U1 U3 U2' U'2 U3' U4 U²", "U U' U2 U2 U U' U2 U2 U U2"),
        ("R, U; F . D_L -> B->R", "R U F D L B R"),
        ("\u{feff}R\u{a0}U\u{200b}\r\nF", "R U F"),
        ("(R U)2 (F D)' (L)2' {B}", "R U R U D' F' L' L' B"),
        ("(R U)*2 (F) x3 (D) × 2 (L) x2", "R U R U F F F D D L x2"),
        ("(R U)x2 [F]X2 (D)x (L)x2' (B)²", "R U R U F F D x L x2 B B"),
        ("2R 2L 2U 2D 2F 2B' 3R 1R", "M' M E' E S S L' R"),
        ("1Rw 2Rw 3Rw 3l 3Uw2 3b 2-3Rw 1-2F", "R r x x' y2 z' l' f"),
        ("Ｒ（Ｕ＇）２ F´", "R U' U' F'"),
        ("[R, U', F2]", "R U' F2"),
        (r#"['R', "U'"]"#, "R U'"),
        (r"('R\'', 'U2',)", "R' U2"),
        ("['R' 'U'']", "R U'"),
        ("'(R U R') F''", "R U R' F'"),
        ("“R U’”.", "R U'"),
        (r#"{"moves": ["R", "U"]}"#, "R U"),
        ("Solution (2 moves): R U", "R U"),
        ("scramble = '[R, U]'", "R U R' U'"),
        ("1. R\n2) U\nF2L 1: F // then: D", "R U F"),
        ("rur'u' RUY fwi Rui", "r u r' u' R U y f' R u'"),
        ("[R, U][F: D]", "R U R' U' F D F'"),
        ("[F: [R, U]]' [R U]", "F U R U' R' F' R U"),
        ("R // U\nF /* D */ L # B", "R F L"),
        ("R (20f) U (26q) F (18f*) D (21 moves) L (26q, 20f)", "R U F D L"),
    ] {
        assert_eq!(spell(&parse_moves(typed).unwrap()), meant, "{typed}");
    }
}

#[test]
fn faults_are_pointed_at() {
    for (typed, place) in [
        ("R’ U Q", "character 6:"),
        ("R U 2", "character 5:"),
        ("4Rw", "character 1:"),
        ("R++", "character 3:"),
        ("R''", "character 3:"),
        ("R (U F", "character 3:"),
        ("R U) F", "character 4:"),
        ("[R, U)", "character 6:"),
        ("D [R, U, F]", "character 8:"),
        ("F (sexy) F'", "character 4: sexy is a word"),
        ("F SEXY", "character 3:"),
        ("Sexy2", "character 1:"),
        ("R fury U", "character 3:"),
        ("F: R U", "character 2:"),
        ("R U cross: F", "character 5:"),
        ("Solution: R Q", "character 13:"),
        ("R\" U", "character 2:"),
        ("R [u']", "character 3:"),
        ("R /* U", "character 3:"),
        ("R U\nF ?", "line 2, character 3:"),
    ] {
        let error = parse_moves(typed).unwrap_err();
        assert!(error.code() == "syntax" && error.to_string().starts_with(place), "{typed}: {error}");
    }
}

#[test]
fn limits_are_exact() {
    let nested = |depth: usize| format!("{}R{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(parse_moves("(R U)5000").unwrap().len(), MAX_MOVES);
    assert!(parse_moves(&nested(MAX_DEPTH)).is_ok());
    let doubling = format!("{}R{}", "[".repeat(15), ", U]".repeat(15));
    let beyond = ["(R U)5000 R", "(((R U)999)999)999", "R99999999999999999999999", &doubling];
    for typed in beyond.into_iter().chain([&*nested(MAX_DEPTH + 1), &" ".repeat(MAX_TEXT + 1)]) {
        assert_eq!(parse_moves(typed).unwrap_err().code(), "limit", "{typed:.40}");
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn printed_moves_read_back_with_or_without_spaces(moves in any_moves()) {
        prop_assert_eq!(&parse_moves(&spell(&moves)).unwrap(), &moves);
        prop_assert_eq!(&parse_moves(&spell(&moves).replace(' ', "")).unwrap(), &moves);
    }

    #[test]
    fn any_text_is_read_or_refused_with_a_place(text in r#"[RUrwxMie0-9'’"=.²×()\[\]{},:*/#+> \n-]{0,30}"#) {
        if let Err(error) = parse_moves(&text) {
            prop_assert!(error.to_string().contains("character "));
        }
    }
}
