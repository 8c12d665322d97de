//! How much memory the tables take when nobody has said.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;

/// The sizes of table that can be asked for. Beyond a gigabyte, phase 1 has little left to store.
pub(crate) const MEMORY_MB: RangeInclusive<u32> = 8..=1024;

/// The most that is taken unasked, which keeps a search within 400 MB.
const DEFAULT_AT_MOST_MB: u32 = 368;

/// The size for this machine.
pub(super) fn default_mb() -> u32 {
    for_machine(Path::new("/"))
}

/// At most a quarter of the memory. Below the most, it is a power of two so that a small change in
/// what the kernel reports does not outdate the tables.
fn for_machine(root: &Path) -> u32 {
    // A machine that does not tell is taken for the smallest Pi.
    let bytes = installed(root).into_iter().chain(cgroup_limits(root)).min().unwrap_or(400 << 20);
    let quarter_mb = (bytes >> 22).clamp(u64::from(*MEMORY_MB.start()), DEFAULT_AT_MOST_MB.into());
    if quarter_mb == u64::from(DEFAULT_AT_MOST_MB) { DEFAULT_AT_MOST_MB } else { 1 << quarter_mb.ilog2() }
}

fn installed(root: &Path) -> Option<u64> {
    let text = fs::read_to_string(root.join("proc/meminfo")).ok()?;
    let kb = text.lines().find_map(|line| line.strip_prefix("MemTotal:"))?.trim().strip_suffix("kB")?;
    kb.trim().parse::<u64>().ok()?.checked_mul(1024)
}

/// The limits of this process's control group and of those above it, in either version of cgroups.
fn cgroup_limits(root: &Path) -> Vec<u64> {
    let mut limits = Vec::new();
    for line in fs::read_to_string(root.join("proc/self/cgroup")).unwrap_or_default().lines() {
        let (mount, files, group): (_, &[&str], _) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("sys/fs/cgroup", &["memory.max", "memory.high"], group),
            [_, "memory", group] => ("sys/fs/cgroup/memory", &["memory.limit_in_bytes"], group),
            _ => continue,
        };
        for group in Path::new(group.trim_start_matches('/')).ancestors() {
            let read =
                |file| fs::read_to_string(root.join(mount).join(group).join(file)).ok()?.trim().parse::<u64>().ok();
            limits.extend(files.iter().filter_map(read));
        }
    }
    limits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(files: &[(&str, &str)]) -> u32 {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        for_machine(root.path())
    }

    #[test]
    fn follows_the_installed_memory() {
        for (kb, mb) in
            [(427_000, 64), (930_000, 128), (1_400_000, 256), (1_890_000, 368), (8_000_000, 368), (20_000, 8)]
        {
            assert_eq!(chosen(&[("proc/meminfo", &format!("MemTotal:    {kb} kB\nMemFree: 1 kB\n"))]), mb);
        }
        assert_eq!(chosen(&[]), 64);
    }

    #[test]
    fn heeds_the_tightest_control_group() {
        let large = ("proc/meminfo", "MemTotal: 8000000 kB\n");
        let version_2 = [
            large,
            ("proc/self/cgroup", "0::/system.slice/cubebot.service\n"),
            ("sys/fs/cgroup/system.slice/cubebot.service/memory.max", "max\n"),
            ("sys/fs/cgroup/system.slice/memory.max", "134217728\n"),
        ];
        assert_eq!(chosen(&version_2), 32);
        let limit = ("sys/fs/cgroup/memory/memory.limit_in_bytes", "300000000\n");
        assert_eq!(chosen(&[large, ("proc/self/cgroup", "3:cpu:/\n2:memory:/box\n"), limit]), 64);
    }
}
