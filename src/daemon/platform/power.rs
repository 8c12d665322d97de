//! A Pi's own troubles: a weak power supply, and heat.

use std::fs;
use std::path::Path;

/// Where a Pi begins to slow itself down.
const TOO_HOT_C: f64 = 80.0;

/// What the kernel's sensors under `sys` (normally `/sys`) complain of now.
pub(crate) fn power_warnings(sys: &Path) -> Vec<String> {
    let sensors = fs::read_dir(sys.join("class/hwmon")).into_iter().flatten().flatten();
    let warning = |sensor: fs::DirEntry| {
        let read = |file: &str| Some(fs::read_to_string(sensor.path().join(file)).ok()?.trim().to_owned());
        match read("name")?.as_str() {
            "rpi_volt" if read("in0_lcrit_alarm")? == "1" => {
                Some("the Pi's supply voltage is too low; use a stronger supply, and a separate one for the motors")
            }
            "cpu_thermal" if read("temp1_input")?.parse::<f64>().ok()? / 1e3 >= TOO_HOT_C => {
                Some("the Pi is at 80 °C or more and slows down; give it air or a heat sink")
            }
            _ => None,
        }
    };
    sensors.filter_map(warning).map(str::to_owned).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn undervoltage_and_heat_are_named() {
        let sys = tempfile::tempdir().unwrap();
        let sensor = |name: &str, file: &str, value: &str| {
            let folder = sys.path().join("class/hwmon").join(name);
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("name"), format!("{name}\n")).unwrap();
            fs::write(folder.join(file), format!("{value}\n")).unwrap();
            power_warnings(sys.path()).join("; ")
        };
        assert_eq!(sensor("rpi_volt", "in0_lcrit_alarm", "0") + &sensor("cpu_thermal", "temp1_input", "61000"), "");
        assert!(sensor("rpi_volt", "in0_lcrit_alarm", "1").contains("voltage is too low"));
        assert!(sensor("cpu_thermal", "temp1_input", "83500").contains("80 °C"));
    }
}
