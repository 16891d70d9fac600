//! What Linux says of a process and its descendants.

use std::fs;

/// The process first.
pub fn family(process: u32) -> Vec<u32> {
    const PARENT: usize = 4;
    let all = fs::read_dir("/proc").unwrap().flatten();
    let ids = all.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
    let parents: Vec<(u32, u64)> = ids.filter_map(|id| Some((id, stat(id, PARENT)?))).collect();
    let (mut family, mut next) = (vec![process], 0);
    while let Some(&member) = family.get(next) {
        let children = parents.iter().filter(|(_, parent)| *parent == u64::from(member));
        family.extend(children.map(|(child, _)| child));
        next += 1;
    }
    family
}

/// Its proportional set size, which gives it a share of the pages that it shares. What was swapped
/// out counts too. It is 0 for a process that has ended.
pub fn megabytes(process: u32) -> f64 {
    let rollup = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).unwrap_or_default();
    let sizes =
        rollup.lines().filter_map(|it| it.strip_prefix("Pss:").or(it.strip_prefix("SwapPss:")));
    let kibibytes = sizes.map(|size| size.trim_end_matches("kB").trim().parse::<f64>().unwrap());
    kibibytes.sum::<f64>() * 1024.0 / 1e6
}

pub fn descriptors(process: u32) -> f64 {
    entries(process, "fd")
}

pub fn threads(process: u32) -> f64 {
    entries(process, "task")
}

/// On the clock of [`uptime_ms`], rounded down to a tick.
pub fn started_ms(process: u32) -> f64 {
    const START_TIME: usize = 22;
    // SAFETY: it takes no pointers.
    let ticks_a_second = unsafe { libc::sysconf(libc::_SC_CLK_TCK) };
    stat(process, START_TIME).unwrap() as f64 * 1000.0 / ticks_a_second as f64
}

pub fn uptime_ms() -> f64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes only to `now`.
    unsafe { libc::clock_gettime(libc::CLOCK_BOOTTIME, &mut now) };
    now.tv_sec as f64 * 1000.0 + now.tv_nsec as f64 / 1e6
}

/// `field` counts from 1, as in proc(5).
fn stat(process: u32, field: usize) -> Option<u64> {
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    stat.rsplit_once(')')?.1.split_whitespace().nth(field - 3)?.parse().ok()
}

fn entries(process: u32, folder: &str) -> f64 {
    fs::read_dir(format!("/proc/{process}/{folder}")).map_or(0, Iterator::count) as f64
}
