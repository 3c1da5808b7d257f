"""Runs a command under sandlock: under_sandlock.py SITE PROCESSES -- READABLE... -- WRITABLE... -- COMMAND...

sandlock supervises from the process that calls it, so each sandbox gets a process for that.
Landlock leaves three gaps that are closed here first: files' metadata, root's powers, and prlimit.
"""

import ctypes
import errno
import os
import struct
import sys
from pathlib import Path

CLONE_NEWNS, CLONE_NEWUSER = 0x20000, 0x10000000
MS_BIND, MS_REC, MS_PRIVATE = 0x1000, 0x4000, 0x40000
SYS_MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE, MOUNT_ATTR_RDONLY = 442, -100, 0x8000, 1
CAPABILITY_VERSION_3, CAP_DAC_READ_SEARCH = 0x20080522, 2
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER = 22, 38, 2
SYS_PRLIMIT = {"x86_64": 302, "aarch64": 261, "riscv64": 261}

libc = ctypes.CDLL(None, use_errno=True)


def check(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def mount_read_only(writable: list[str]) -> None:
    """Stops chmod, utime and setxattr outside `writable`, in a mount namespace of our own."""
    user, group = os.getuid(), os.getgid()
    if libc.unshare(CLONE_NEWNS) < 0:
        check(libc.unshare(CLONE_NEWUSER | CLONE_NEWNS))
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    check(libc.mount(None, b"/", None, MS_REC | MS_PRIVATE, None))
    everything = struct.pack("4Q", MOUNT_ATTR_RDONLY, 0, 0, 0)
    check(libc.syscall(SYS_MOUNT_SETATTR, AT_FDCWD, b"/", AT_RECURSIVE, everything, len(everything)))
    exception = struct.pack("4Q", 0, MOUNT_ATTR_RDONLY, 0, 0)
    for folder in (os.fsencode(path) for path in writable if Path(path).is_dir()):
        check(libc.mount(folder, folder, None, MS_BIND | MS_REC, None))
        check(libc.syscall(SYS_MOUNT_SETATTR, AT_FDCWD, folder, 0, exception, len(exception)))
    os.chdir(Path.cwd())  # Steps onto the new mount.


def can_mount_read_only(writable: list[str]) -> bool:
    """Tried in a child, because some systems refuse halfway and there is no way back."""
    if os.fork() == 0:
        try:
            mount_read_only(writable)
            os._exit(0)
        finally:
            os._exit(1)
    return os.wait()[1] == 0


def drop_privileges() -> None:
    """Root keeps only the power to read, as Python may lie in another's home. Landlock still binds it."""
    header = ctypes.create_string_buffer(struct.pack("Ii", CAPABILITY_VERSION_3, 0))
    held = (ctypes.c_uint32 * 6)()
    check(libc.capget(header, held))
    kept = held[0] & (1 << CAP_DAC_READ_SEARCH) if os.getuid() == 0 else 0
    check(libc.capset(header, struct.pack("6I", kept, kept, 0, 0, 0, 0)))
    check(libc.prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))


def forbid_limiting_others() -> None:
    """prlimit reaches any process of the same user, and a CPU limit of zero is as good as a signal."""
    load, jump_if_equal, answer = 0x20, 0x15, 0x06
    program = [
        (load, 0, 0, 0),  # The system call.
        (jump_if_equal, 0, 3, SYS_PRLIMIT[os.uname().machine]),
        (load, 0, 0, 16),  # Its first argument, where 0 means the caller.
        (jump_if_equal, 1, 0, 0),
        (answer, 0, 0, 0x50000 | errno.EPERM),
        (answer, 0, 0, 0x7FFF0000),  # Allow.
    ]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    check(libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, header, 0, 0))


def take_section(arguments: list[str]) -> list[str]:
    section = arguments[: arguments.index("--")]
    del arguments[: len(section) + 1]
    return section


def run(arguments: list[str]) -> int:
    (site, processes), readable, writable = (take_section(arguments) for _ in range(3))
    if can_mount_read_only(writable):
        mount_read_only(writable)
    drop_privileges()
    forbid_limiting_others()
    sys.path.append(site)
    import sandlock

    sandbox = sandlock.Sandbox(fs_readable=readable, fs_writable=writable, max_processes=int(processes))
    return int(sandbox.run_interactive(arguments))


if __name__ == "__main__":
    sys.exit(run(sys.argv[1:]))
