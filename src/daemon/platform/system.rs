//! The few things that need root. The daemon leaves an empty file of a fixed name, and the package's
//! helper does what that name stands for. Nothing else passes between them.

use std::fs::File;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::{Code, Failure};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum SystemAction {
    Poweroff,
    Reboot,
    /// Turns hardware PWM on, from the next boot.
    Pwm,
    /// The same for I2C.
    I2c,
    /// The same for SPI.
    Spi,
}

impl SystemAction {
    pub(crate) fn ask_for(self) -> Result<(), Failure> {
        let unserved = || Failure::new(Code::Usage, "only the service that the package installs can do this");
        let folder = PathBuf::from(std::env::var_os("CUBEBOT_HELPER_FOLDER").ok_or_else(unserved)?);
        tracing::info!("asking the helper for {self}");
        let failed = |error| Failure::new(Code::Failed, format!("{} cannot be written: {error}", folder.display()));
        File::create(folder.join(self.to_string())).map(drop).map_err(failed)
    }
}
