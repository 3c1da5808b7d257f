"""Seccomp filters for the gaps that Landlock leaves."""

import errno
import os
import struct
from collections.abc import Sequence
from typing import NamedTuple

from deskwork.sandbox.access import Network

ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7, "riscv64": 0xC00000F3}
NUMBERS = {  # On x86, and on the others.
    "fanotify_mark": (301, 263),
    "inotify_add_watch": (254, 27),
    "io_uring_setup": (425, 425),
    "keyctl": (250, 219),
    "prlimit": (302, 261),
    "sendmmsg": (307, 269),
    "sendmsg": (46, 211),
    "sendto": (44, 206),
    "socket": (41, 198),
    "socketpair": (53, 199),
}
AF_UNIX, AF_INET, AF_INET6, AF_NETLINK = 1, 2, 10, 16
SOCK_STREAM, SOCK_SEQPACKET, SOCKET_TYPE = 1, 5, 0xF
IPPROTO_TCP, MSG_FASTOPEN, OWN_PROCESS, X32_CALLS = 6, 0x20000000, 0, 0x40000000


class Rule(NamedTuple):
    """Refuses a call unless one of its arguments, under `mask`, is among `allowed`."""

    call: str
    argument: int = 0
    allowed: Sequence[int] = ()
    mask: int = 0xFFFFFFFF


ALWAYS = (
    # It reaches every process of the same user, and a CPU limit of zero is as good as a signal.
    Rule("prlimit", 0, [OWN_PROCESS]),
    # Watching a hidden folder would tell the names in it.
    Rule("inotify_add_watch"),
    Rule("fanotify_mark"),
    Rule("io_uring_setup"),  # It makes sockets without `socket`.
    Rule("keyctl"),
)
PLAIN_TCP = Rule("socket", 2, [0, IPPROTO_TCP])  # Landlock's rules for TCP miss MPTCP.


def sandlock_filter(network: Network) -> bytes:
    """sandlock checks the address of each Unix or TCP connection itself."""
    if network.unlimited:
        return _compile(*ALWAYS)
    return _compile(*ALWAYS, Rule("socket", 0, [AF_UNIX, AF_INET] if network.ports else [AF_UNIX]), PLAIN_TCP)


def nono_filter(network: Network) -> bytes:
    """Nothing checks where a Unix socket leads, so only connected pairs are left."""
    pairs = Rule("socketpair", 1, [SOCK_STREAM, SOCK_SEQPACKET], SOCKET_TYPE)
    if network.unlimited:
        return _compile(*ALWAYS, pairs, Rule("socket", 0, [AF_INET, AF_INET6, AF_NETLINK]))
    return _compile(
        *ALWAYS,
        pairs,
        Rule("socket", 0, [AF_INET] if network.ports else []),
        Rule("socket", 1, [SOCK_STREAM], SOCKET_TYPE),
        PLAIN_TCP,
        # TCP Fast Open connects without `connect`.
        *(Rule(*flags, [0], MSG_FASTOPEN) for flags in (("sendto", 3), ("sendmsg", 2), ("sendmmsg", 3))),
    )


def _compile(*rules: Rule) -> bytes:
    load, keep_bits, if_equal, if_at_least, answer = 0x20, 0x54, 0x15, 0x35, 0x06
    call, architecture, arguments = 0, 4, 16
    refuse, allow = (answer, 0, 0, 0x50000 | errno.EPERM), (answer, 0, 0, 0x7FFF0000)
    machine = os.uname().machine
    # An instruction is its operation, how many to skip if true and if false, and its operand.
    program = [(load, 0, 0, architecture), (if_equal, 1, 0, ARCHITECTURES[machine]), refuse]
    program += [(load, 0, 0, call), (if_at_least, 0, 1, X32_CALLS), refuse]
    for rule in rules:
        count = len(rule.allowed)
        program += [
            (load, 0, 0, call),
            (if_equal, 0, count + 3, NUMBERS[rule.call][machine != "x86_64"]),
            (load, 0, 0, arguments + 8 * rule.argument),
            (keep_bits, 0, 0, rule.mask),
            *((if_equal, count - index, 0, value) for index, value in enumerate(rule.allowed)),
            refuse,
        ]
    return b"".join(struct.pack("HBBI", *step) for step in (*program, allow))
