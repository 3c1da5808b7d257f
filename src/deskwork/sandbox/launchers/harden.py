"""Closes gaps that a backend leaves on Linux: harden.py READ_ONLY FILTER WRITABLE... -- COMMAND...

The folder READ_ONLY is mounted so, where the machine gives a mount namespace. FILTER is a seccomp
program in hexadecimal. Unless it is empty, root also loses its powers.
"""

# pathlib is slow to import.
# ruff: noqa: PTH109, PTH112, PTH123
import ctypes
import os
import struct
import sys

CLONE_NEWNS, CLONE_NEWUSER = 0x20000, 0x10000000
MS_BIND, MS_REC, MS_PRIVATE = 0x1000, 0x4000, 0x40000
SYS_MOUNT_SETATTR, AT_FDCWD, AT_RECURSIVE, MOUNT_ATTR_RDONLY = 442, -100, 0x8000, 1
CAPABILITY_VERSION_3, CAP_DAC_READ_SEARCH = 0x20080522, 2
PR_SET_SECCOMP, PR_SET_NO_NEW_PRIVS, SECCOMP_MODE_FILTER, INSTRUCTION_BYTES = 22, 38, 2, 8

libc = ctypes.CDLL(None, use_errno=True)


def check(result: int) -> None:
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def mount_read_only(top: str, writable: list[str]) -> None:
    """Stops chmod, utime and setxattr outside `writable`, in a mount namespace of our own."""
    user, group = os.getuid(), os.getgid()
    if libc.unshare(CLONE_NEWNS) < 0:
        check(libc.unshare(CLONE_NEWUSER | CLONE_NEWNS))
        maps = {"setgroups": "deny", "uid_map": f"{user} {user} 1", "gid_map": f"{group} {group} 1"}
        for name, text in maps.items():
            with open(f"/proc/self/{name}", "w") as file:
                file.write(text)
    check(libc.mount(None, b"/", None, MS_REC | MS_PRIVATE, None))
    everything = struct.pack("4Q", MOUNT_ATTR_RDONLY, 0, 0, 0)
    check(libc.syscall(SYS_MOUNT_SETATTR, AT_FDCWD, top.encode(), AT_RECURSIVE, everything, len(everything)))
    exception = struct.pack("4Q", 0, MOUNT_ATTR_RDONLY, 0, 0)
    for folder in (os.fsencode(path) for path in writable if os.path.isdir(path)):
        check(libc.mount(folder, folder, None, MS_BIND | MS_REC, None))
        check(libc.syscall(SYS_MOUNT_SETATTR, AT_FDCWD, folder, 0, exception, len(exception)))
    # The private temporary folder serves as shared memory too, unless that would cover what is granted.
    if (temporary := os.environ.get("TMPDIR")) in writable and "/dev/shm/" not in "".join(sys.argv):
        libc.mount(os.fsencode(temporary), b"/dev/shm", None, MS_BIND, None)
    os.chdir(os.getcwd())  # Steps onto the new mount.


def can_mount_read_only(top: str, writable: list[str]) -> bool:
    """Tried in a child, because some systems refuse halfway and there is no way back."""
    if os.fork() == 0:
        try:
            mount_read_only(top, writable)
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


def filter_system_calls(program: bytes) -> None:
    code = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // INSTRUCTION_BYTES, ctypes.addressof(code))
    check(libc.prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, header, 0, 0))


def run(arguments: list[str]) -> None:
    divide = arguments.index("--")
    (top, program, *writable), command = arguments[:divide], arguments[divide + 1 :]
    if can_mount_read_only(top, writable):
        mount_read_only(top, writable)
    if program:
        drop_privileges()
        filter_system_calls(bytes.fromhex(program))
    os.execv(command[0], command)


if __name__ == "__main__":
    run(sys.argv[1:])
