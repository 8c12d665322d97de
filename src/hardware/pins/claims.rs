//! Keeps two keys of a config from using one pin, axis or channel.

use std::collections::BTreeMap;

use crate::settings::{Invalid, Section, Whole};

pub(crate) const NO_PIN: &str = "is missing; give the pin's GPIO (BCM) number";

/// Each thing in use, with the key that uses it and the purpose for which others may too.
#[derive(Default)]
pub(crate) struct Claims {
    users: BTreeMap<String, (String, Option<Shared>)>,
    /// Every claim so far in words, in the order in which they were made.
    pub log: Vec<String>,
}

/// What several motors may have in common.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shared {
    EnableLine,
    StepLine,
    DirectionLine,
    I2cBus,
    ServoChip,
}

impl Claims {
    pub(crate) fn take(&mut self, what: String, key: &str, shared: Option<Shared>) -> Result<(), Invalid> {
        self.log.push(format!("{key}: {what}"));
        match self.users.insert(what.clone(), (key.to_owned(), shared)) {
            Some((other, theirs)) if shared.is_none() || shared != theirs => {
                Err(Invalid::new(key, format!("uses {what}, and so does `{other}`; give one of them another")))
            }
            _ => Ok(()),
        }
    }

    /// Takes the header's two pins of I2C bus 1, and `address` on the bus.
    pub(crate) fn i2c(&mut self, bus: u8, address: u8, table: &Section, shared: Option<Shared>) -> Result<(), Invalid> {
        for pin in [2, 3].into_iter().filter(|_| bus == 1) {
            self.pin(pin, &table.key("bus"), Some(Shared::I2cBus))?;
        }
        self.take(format!("address {address:#04x} on I2C bus {bus}"), &table.key("address"), shared)
    }

    /// Takes the pin that the key `name` gives, if it is there.
    pub(crate) fn optional_pin(&mut self, table: &Section, name: &str) -> Result<Option<u8>, Invalid> {
        table.get::<Whole<u8>>(name)?.map(|pin| self.pin(pin.0, &table.key(name), None)).transpose()
    }

    pub(crate) fn needed_pin(&mut self, table: &Section, name: &str) -> Result<u8, Invalid> {
        self.optional_pin(table, name)?.map_or_else(|| table.refuse(name, NO_PIN), Ok)
    }

    pub(crate) fn pin(&mut self, pin: u8, key: &str, shared: Option<Shared>) -> Result<u8, Invalid> {
        if pin > 27 {
            return Err(Invalid::new(key, format!("is {pin}, but pins go by their GPIO (BCM) numbers, 0 to 27")));
        }
        self.take(format!("GPIO {pin}"), key, shared).map(|()| pin)
    }
}
