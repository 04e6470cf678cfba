"""Linux's three ways for a process to give up rights: capabilities, Landlock and seccomp. Each is for good."""

import ctypes
import errno
import os
import platform
import struct
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2
_CAPABILITY_VERSION, _CAP_DAC_READ_SEARCH = 0x20080522, 1 << 2

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR = 1, 2, 4, 8
CHANGE_FOLDER = 0x10 | 0x20 | 0x80 | 0x100 | 0x2000  # to remove, make and move folders and plain files
_RIGHTS_BY_VERSION = {1: 13, 2: 14, 3: 15, 4: 15}  # how many rights to files Landlock knows; 16 from version 5
_SCOPES_SINCE, _SCOPE_SOCKETS_AND_SIGNALS = 6, 3

# The number by which seccomp knows each processor, and its column in the table below.
_PROCESSORS = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
# What Landlock does not govern, or does only in recent kernels. None stands for a call that the processor lacks.
_REFUSED_CALLS: dict[str, tuple[int, int | None]] = {
    # The network, and Unix sockets such as the database's. One of a pair could send to any other.
    "socket": (41, 198),
    "socketpair": (53, 199),
    # Changes that a file's owner can make without opening it.
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    "truncate": (76, 45),
    "ftruncate": (77, 46),
    "open_by_handle_at": (304, 265),
    # The memory and keys of the account's other processes.
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "perf_event_open": (298, 241),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "semctl": (66, 191),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    # Ways to gain rights, or to leave the process group by which a reader and its children are ended.
    "bpf": (321, 280),
    "unshare": (272, 97),
    "setns": (308, 268),
    "setsid": (112, 157),
    "setpgid": (109, 154),
}
# The calls that open a file, each with the position of its flags. Before Linux 6.2, Landlock lets O_TRUNC through.
_OPENING_CALLS: dict[tuple[int, int | None], int] = {(2, None): 1, (257, 56): 2}
# Calls from this number on, io_uring's among them, seem not to exist, and the C library then uses older ones.
# So no kernel to come adds a way round the table.
_FIRST_RECENT_CALL = 424

_LOAD, _IF_EQUAL, _IF_AT_LEAST, _IF_ANY_BIT, _RETURN = 0x20, 0x15, 0x35, 0x45, 0x06
_CALL_AT, _PROCESSOR_AT, _ARGUMENTS_AT = 0, 4, 16
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000


def landlock_version() -> int:
    """The version of Landlock that the kernel offers, or 0 if it has none."""
    with suppress(OSError):
        return _call("syscall", _CREATE_RULESET, 0, 0, _ASK_VERSION) if sys.platform == "linux" else 0
    return 0


def has_seccomp() -> bool:
    if sys.platform != "linux" or platform.machine() not in _PROCESSORS or sys.maxsize < 2**32:
        return False
    try:
        _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, 0, 0, 0)
    except OSError as error:
        return error.errno == errno.EFAULT  # it got as far as looking for the filter
    return False


def drop_privileges() -> None:
    """Root keeps only its right to read, since Trail may be installed in another account's folder."""
    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    header, held = struct.pack("Ii", _CAPABILITY_VERSION, 0), ctypes.create_string_buffer(24)
    _call("capget", header, held)
    kept = struct.unpack_from("I", held.raw)[0] & _CAP_DAC_READ_SEARCH
    _call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))


def allow_only(rules: Iterable[tuple[Path, int]]) -> None:
    """Each rule gives rights to a file, or to all that is in a folder. Other processes are out of reach from now on."""
    version = landlock_version()
    every_right = 2 ** _RIGHTS_BY_VERSION.get(version, 16) - 1
    handled = struct.pack("3Q", every_right, 0, _SCOPE_SOCKETS_AND_SIGNALS if version >= _SCOPES_SINCE else 0)
    ruleset = _call("syscall", _CREATE_RULESET, handled, len(handled), 0)
    for path, rights in rules:
        with suppress(OSError):  # it is then out of reach, like everything else
            opened = os.open(path, os.O_PATH)
            try:
                rights &= every_right
                rule = struct.pack("=Qi", rights if path.is_dir() else rights & ~READ_DIR, opened)
                _call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
            finally:
                os.close(opened)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def filter_calls() -> None:
    """An instruction is a code, how many to skip if its test holds, how many if not, and a value."""
    processor, column = _PROCESSORS[platform.machine()]
    refuse, deny_existence = (_RETURN, 0, 0, _FAIL_WITH | errno.EPERM), (_RETURN, 0, 0, _FAIL_WITH | errno.ENOSYS)
    allow = (_RETURN, 0, 0, _ALLOW)
    program = [(_LOAD, 0, 0, _PROCESSOR_AT), (_IF_EQUAL, 1, 0, processor), refuse]
    program += [(_LOAD, 0, 0, _CALL_AT), (_IF_AT_LEAST, 0, 1, _FIRST_RECENT_CALL), deny_existence]
    for numbers in _REFUSED_CALLS.values():
        if (number := numbers[column]) is not None:
            program += [(_IF_EQUAL, 0, 1, number), refuse]
    for numbers, flags in _OPENING_CALLS.items():
        if (number := numbers[column]) is not None:
            program += [(_IF_EQUAL, 0, 4, number), (_LOAD, 0, 0, _ARGUMENTS_AT + 8 * flags)]
            program += [(_IF_ANY_BIT, 0, 1, os.O_TRUNC), refuse, allow]
    program.append(allow)
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *instruction) for instruction in program))
    _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, struct.pack("HP", len(program), ctypes.addressof(code)), 0, 0)


def _call(name: str, *arguments: object) -> int:
    function = getattr(ctypes.CDLL(None, use_errno=True), name)
    result: int = function(*(ctypes.c_long(each) if isinstance(each, int) else each for each in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result
