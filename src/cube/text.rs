//! Cubes as people type them.

use std::str::FromStr;

use super::{Cube, CubeError, Face, Stickers};

impl FromStr for Cube {
    type Err = CubeError;

    fn from_str(text: &str) -> Result<Cube, CubeError> {
        let faces: Option<Vec<Face>> = text.trim().chars().map(Face::from_letter).collect();
        let stickers = faces.and_then(|faces| faces.try_into().ok());
        let stickers = stickers.ok_or_else(|| CubeError::new("syntax", "a cube is 54 of the letters URFDLB"))?;
        Cube::from_stickers(&Stickers(stickers))
    }
}
