//! Parses a colour as it is written in a calibration file.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};

use crate::settings::Whole;
use crate::vision::Rgb;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::vision) struct Colour(pub Rgb);

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(f, "#{red:02X}{green:02X}{blue:02X}")
    }
}

impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Colour, D::Error> {
        deserializer.deserialize_any(ColourVisitor)
    }
}

struct ColourVisitor;

const COLOUR_FORMS: &str = "\"#RRGGBB\" with six hex digits, or [r, g, b] with each from 0 to 255";

impl<'de> Visitor<'de> for ColourVisitor {
    type Value = Colour;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(COLOUR_FORMS)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Colour, E> {
        let digits = text.trim().strip_prefix('#').unwrap_or(text.trim());
        let well_formed = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        match u32::from_str_radix(digits, 16).map(u32::to_be_bytes) {
            Ok([_, red, green, blue]) if well_formed => Ok(Colour([red, green, blue])),
            _ => Err(E::custom(format!("{text:?} is no colour; write {COLOUR_FORMS}"))),
        }
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Colour, A::Error> {
        let wrong = || de::Error::custom(format!("this is no colour; write {COLOUR_FORMS}"));
        let mut channels = Vec::new();
        while let Some(Whole(value)) = items.next_element::<Whole<u8>>().map_err(|_| wrong())? {
            channels.push(value);
        }
        channels.try_into().map(Colour).map_err(|_| wrong())
    }
}
