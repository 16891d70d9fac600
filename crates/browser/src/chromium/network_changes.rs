//! Chromium fails its waiting requests whenever an address of the machine changes, loopback ones
//! too, and Docker changes one with each container. No flag stops that, so Chromium is denied the
//! socket that it would hear of them on. It then takes the machine to be online for good.

use std::io;

pub const CAN_BE_HIDDEN: bool = cfg!(all(target_os = "linux", target_endian = "little"));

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
