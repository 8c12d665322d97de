//! Changes of some keys of a settings file, as a request gives them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;
use toml_edit::DocumentMut;

use crate::error::{Code, Failure};
use crate::settings;

/// Dotted keys, such as `camera.exposure`, with their new values; `null` removes one.
#[derive(Default, Deserialize, JsonSchema)]
pub(crate) struct Changes(pub BTreeMap<String, Value>);

impl Changes {
    /// Keys may have so many `parts`. What they mean is checked afterwards, as for a file that a person has edited.
    pub fn edit(&self, parts: RangeInclusive<usize>) -> Result<impl Fn(&mut DocumentMut) + use<>, Failure> {
        let convert = |(key, value): (&String, &Value)| match to_toml(value) {
            new if parts.contains(&key.split('.').count()) && (new.is_some() || value.is_null()) => {
                Ok((key.clone(), new))
            }
            _ => Err(Failure::new(
                Code::Syntax,
                format!("{key:?} must be a key such as camera.exposure, with a plain value"),
            )),
        };
        let changes: Vec<_> = self.0.iter().map(convert).collect::<Result<_, _>>()?;
        Ok(move |document: &mut DocumentMut| {
            for (key, value) in &changes {
                match value {
                    Some(value) => settings::set(document, key, value.clone()),
                    None => settings::unset(document, key),
                }
            }
        })
    }
}

fn to_toml(value: &Value) -> Option<toml_edit::Value> {
    match value {
        Value::Bool(flag) => Some((*flag).into()),
        Value::Number(number) => number.as_i64().map(Into::into).or(number.as_f64().map(Into::into)),
        Value::String(text) => Some(text.into()),
        Value::Array(items) => items.iter().map(to_toml).collect(),
        Value::Null | Value::Object(_) => None,
    }
}
