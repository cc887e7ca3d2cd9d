"""Whether a path is on another computer."""

import ctypes
import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from photoclust.logs import tolerating

# A virtual machine's shares count too: the host's programs are as far away.
_REMOTE_KINDS = re.compile(
    r"(fuse\.)?(nfs4?|cifs|smb3|smbfs|afpfs|webdav|davfs|afs|ceph|ceph-fuse|glusterfs|lustre|gpfs"
    r"|sshfs|rclone|gvfsd-fuse|9p|drvfs|virtiofs|vboxsf|vmhgfs|vmhgfs-fuse|prl_fs)"
)
_REMOTE_DRIVE = 4

Mount = tuple[str, str]  # its folder, and its kind of file system


def is_remote(path: str | os.PathLike[str]) -> bool:
    real = Path(os.path.realpath(path))
    if sys.platform == "win32":
        # `realpath` turns a mapped drive's letter into the share's name, if it is connected.
        remote = ctypes.windll.kernel32.GetDriveTypeW(real.anchor) == _REMOTE_DRIVE
        return remote or real.drive.startswith("\\\\")
    with tolerating("Listing the mounts", OSError, subprocess.SubprocessError):
        return lies_on_remote(real, _mounts())
    return False


def lies_on_remote(path: Path, mounts: Iterable[Mount]) -> bool:
    kinds = {Path(folder): kind for folder, kind in mounts}  # a later mount hides an earlier one
    kind = next((kinds[folder] for folder in (path, *path.parents) if folder in kinds), "")
    return bool(_REMOTE_KINDS.fullmatch(kind))


def linux_mounts(table: str) -> Iterator[Mount]:
    for line in table.split("\n")[:-1]:
        _, folder, kind, *_ = line.split(" ")
        yield re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), folder), kind


def macos_mounts(table: str) -> list[Mount]:
    return re.findall(r"^.*? on (/.*) \((\w+)[^(]*\)$", table, re.MULTILINE)


def _mounts() -> Iterable[Mount]:
    if sys.platform == "darwin":
        return macos_mounts(os.fsdecode(subprocess.check_output("/sbin/mount")))
    return linux_mounts(os.fsdecode(Path("/proc/self/mounts").read_bytes()))
