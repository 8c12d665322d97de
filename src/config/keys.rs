//! Compares two configs by what they set, whatever their comments and spacing.

use std::collections::{BTreeMap, BTreeSet};

use toml::{Table, Value};

use crate::settings::Source;

/// What a config sets, in the file's order. A text that is no TOML sets nothing.
pub(crate) fn tables(source: &Source) -> Table {
    source.parse().unwrap_or_default()
}

/// Whether the top-level tables that are `chosen` are the same in both. The order of their keys counts, as that of
/// the cameras and of the joints has a meaning.
pub(crate) fn same_tables(one: &Source, other: &Source, chosen: impl Fn(&str) -> bool) -> bool {
    let spelled = |source: &Source| -> BTreeMap<String, String> {
        let own = tables(source).into_iter().filter(|(name, _)| chosen(name));
        own.map(|(name, value)| (name, value.to_string())).collect()
    };
    spelled(one) == spelled(other)
}

/// Whether both describe the same robot. `[web]` says nothing about the robot.
pub(crate) fn same_settings(one: &Source, other: &Source) -> bool {
    same_tables(one, other, |name| name != "web")
}

fn flatten(table: Table, prefix: &str, values: &mut BTreeMap<String, Value>) {
    for (name, value) in table {
        match value {
            Value::Table(inner) => flatten(inner, &format!("{prefix}{name}."), values),
            value => drop(values.insert(format!("{prefix}{name}"), value)),
        }
    }
}

/// Every value of `source`, by its dotted key.
pub(crate) fn values_by_key(source: &Source) -> BTreeMap<String, Value> {
    let mut values = BTreeMap::new();
    flatten(tables(source), "", &mut values);
    values
}

/// The dotted keys that only one of the two has, or that have different values in them.
pub(super) fn differing(one: &Source, other: &Source) -> BTreeSet<String> {
    let [one, other] = [one, other].map(values_by_key);
    one.keys().chain(other.keys()).filter(|&key| one.get(key) != other.get(key)).cloned().collect()
}
