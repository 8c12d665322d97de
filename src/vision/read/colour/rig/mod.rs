//! Colours as the fixed cameras of a rig see them. Such cameras cannot count on seeing the centres, but they can
//! learn how each colour looks at each place.

pub(in crate::vision) mod centres;
mod explain;
pub(in crate::vision) mod known;
pub(in crate::vision) mod learned;

pub(in crate::vision) use explain::explain_any;
