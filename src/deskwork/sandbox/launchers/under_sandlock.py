"""Runs a command under sandlock: under_sandlock.py SITE PROCESSES -- PORT... -- READABLE... --
WRITABLE... -- COMMAND... The port `*` opens the whole network.

sandlock supervises from the process that calls it, so each sandbox gets a process for that.
It leaves gaps that are closed here first: files' metadata, root's powers, some sockets, and prlimit.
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
SYS_SOCKET_AND_PRLIMIT = {"x86_64": (41, 302), "aarch64": (198, 261), "riscv64": (198, 261)}
AF_UNIX, AF_INET, IPPROTO_TCP, OWN_PROCESS, X32_CALLS = 1, 2, 6, 0, 0x40000000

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


def filter_system_calls(ports: list[str]) -> None:
    """Refuses the sockets that `ports` do not need, and prlimit on other processes.

    Landlock's rules for TCP miss MPTCP and a listen without a bind. prlimit reaches every process of
    the same user, and a CPU limit of zero is as good as a signal.
    """
    load, if_equal, if_at_least, answer = 0x20, 0x15, 0x35, 0x06
    call, first_argument, third_argument = 0, 16, 32
    refuse, allow = 0x50000 | errno.EPERM, 0x7FFF0000
    socket, prlimit = SYS_SOCKET_AND_PRLIMIT[os.uname().machine]
    # An instruction is its operation, how many to skip if true and if false, and its operand.
    program = [(load, 0, 0, call), (if_at_least, 0, 1, X32_CALLS), (answer, 0, 0, refuse)]
    rules = [(prlimit, first_argument, [OWN_PROCESS])]
    if ports != ["*"]:
        families = [AF_UNIX, AF_INET] if ports else [AF_UNIX]
        rules += [(socket, first_argument, families), (socket, third_argument, [0, IPPROTO_TCP])]
    for number, argument, allowed in rules:
        program += [
            (load, 0, 0, call),
            (if_equal, 0, len(allowed) + 2, number),
            (load, 0, 0, argument),
            *((if_equal, len(allowed) - index, 0, value) for index, value in enumerate(allowed)),
            (answer, 0, 0, refuse),
        ]
    program.append((answer, 0, 0, allow))
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in program))
    header = struct.pack("HP", len(program), ctypes.addressof(code))
    check(libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, header, 0, 0))


def take_section(arguments: list[str]) -> list[str]:
    section = arguments[: arguments.index("--")]
    del arguments[: len(section) + 1]
    return section


def run(arguments: list[str]) -> int:
    (site, processes), ports, readable, writable = (take_section(arguments) for _ in range(4))
    if can_mount_read_only(writable):
        mount_read_only(writable)
    drop_privileges()
    filter_system_calls(ports)
    sys.path.append(site)
    import sandlock

    sandbox = sandlock.Sandbox(
        fs_readable=readable,
        fs_writable=writable,
        net_allow=["*:*"] if ports == ["*"] else [f"tcp://127.0.0.1:{port}" for port in ports],
        net_allow_bind=["*"] if ports == ["*"] else [],
        max_processes=int(processes),
        # Watching a hidden folder would tell the names in it.
        extra_deny_syscalls=["inotify_add_watch", "fanotify_mark"],
    )
    return int(sandbox.run_interactive(arguments))


if __name__ == "__main__":
    sys.exit(run(sys.argv[1:]))
