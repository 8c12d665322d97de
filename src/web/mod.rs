//! The HTTP API and the page.

mod settings;

pub(crate) use settings::WebSettings;
