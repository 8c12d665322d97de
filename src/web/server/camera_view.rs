//! What the cameras see, as the API tells it. These comments are also the API's description.

use schemars::JsonSchema;
use serde::Serialize;

use crate::vision::Rgb;

#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct Spot {
    pub name: String,
    pub at: [f32; 2],
    pub colour: Option<Rgb>,
}

/// The picture of one corner camera.
#[derive(Clone, Serialize, JsonSchema)]
pub(crate) struct SpotView {
    pub size: Option<[u32; 2]>,
    pub spots: Vec<Spot>,
    pub why: Option<String>,
}

#[derive(Clone, Default, Serialize, JsonSchema)]
pub(crate) struct CameraView {
    /// `null` while there is no frame.
    pub size: Option<[u32; 2]>,
    pub corners: Option<[[f32; 2]; 4]>,
    pub colours: Option<[Rgb; 9]>,
    /// Why there is no face.
    pub why: Option<String>,
    /// When changes are tried: the grid is pinned, and the face lies elsewhere.
    pub is_off_the_face: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pictures: Vec<SpotView>,
}
