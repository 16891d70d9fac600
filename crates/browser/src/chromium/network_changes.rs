//! Chromium fails its waiting requests whenever an address of the machine changes, loopback ones
//! too, and Docker changes one with each container. No flag stops that, so Chromium is denied the
//! socket that it would hear of them on. It then takes the machine to be online for good.

use std::io;

/// The kernel's `AUDIT_ARCH_*`. Others open sockets through `socketcall`, or order bytes otherwise.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xC000_003E)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xC000_00B7)
} else {
    None
};

pub const CAN_BE_HIDDEN: bool = cfg!(target_os = "linux") && ARCHITECTURE.is_some();

/// Applies to this process and all that it starts, which can then gain no privileges by setuid.
/// It makes only async-signal-safe calls.
#[cfg(target_os = "linux")]
pub fn hide() -> io::Result<()> {
    use std::mem::offset_of;

    use libc::{seccomp_data, sock_filter};

    let step = |code: u32, k: u32, jf: u8| sock_filter { code: code as u16, jt: 0, jf, k };
    let load = |offset: usize| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset as u32, 0);
    let argument = |index: usize| load(offset_of!(seccomp_data, args) + index * size_of::<u64>());
    let skip_unless = |value: u32, steps: u8| step(libc::BPF_JMP | libc::BPF_JEQ, value, steps);
    let mut steps = [
        // A call's number means another call to a 32-bit program.
        load(offset_of!(seccomp_data, arch)),
        skip_unless(ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?, 7),
        load(offset_of!(seccomp_data, nr)),
        skip_unless(libc::SYS_socket as u32, 5),
        argument(0),
        skip_unless(libc::AF_NETLINK as u32, 3),
        argument(2),
        skip_unless(libc::NETLINK_ROUTE as u32, 1),
        step(libc::BPF_RET, libc::SECCOMP_RET_ERRNO | libc::EAFNOSUPPORT as u32, 0),
        step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
    ];
    let filter = libc::sock_fprog { len: steps.len() as u16, filter: steps.as_mut_ptr() };
    let (on, unused): (libc::c_ulong, libc::c_ulong) = (1, 0);
    let mode = libc::c_ulong::from(libc::SECCOMP_MODE_FILTER);
    // SAFETY: the kernel only reads `filter` and its steps, which outlive the call.
    let is_set = unsafe {
        libc::prctl(libc::PR_SET_NO_NEW_PRIVS, on, unused, unused, unused) == 0
            && libc::prctl(libc::PR_SET_SECCOMP, mode, &raw const filter) == 0
    };
    if is_set { Ok(()) } else { Err(io::Error::last_os_error()) }
}

#[cfg(not(target_os = "linux"))]
pub fn hide() -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::{fs, os::unix::fs::PermissionsExt};

    use crate::chromium::launch::Process;

    const PARTICULAR: &str = r#"#!/bin/sh
limits() { grep -E '^(Seccomp|NoNewPrivs)' "/proc/$1/status"; }
[ "$(limits $$)" = "$(limits $PPID)" ] || { echo 'under a filter' >&2; exit 1; }
case "$*" in *--no-sandbox*) echo 'free of both' ;; *) echo 'No usable sandbox' ;; esac >&2
exit 1
"#;

    #[tokio::test]
    async fn a_chromium_that_bears_neither_filter_nor_sandbox_is_started_without_both() {
        let folder = tempfile::tempdir().unwrap();
        let program = folder.path().join("chromium");
        fs::write(&program, PARTICULAR).unwrap();
        fs::set_permissions(&program, fs::Permissions::from_mode(0o755)).unwrap();
        let error = Process::start_preferring(&program, true).await.err().unwrap().to_string();
        assert!(error.contains("free of both"), "{error}");
    }
}
