from pathlib import Path

import pytest

from photoclust.files import volumes

LINUX = r"""/dev/sda2 / ext4 rw,relatime 0 0
auto.home /home autofs rw 0 0
nas:/homes /home nfs4 rw,vers=4.2 0 0
/dev/sdb1 /home/ada/disk ext4 rw 0 0
//nas/our\040photos /mnt/our\040photos cifs rw 0 0
ada@nas: /mnt/shell fuse.sshfs rw 0 0
/dev/sdc1 /mnt/stick fuseblk rw 0 0
"""
MACOS = """/dev/disk3s1s1 on / (apfs, sealed, local, read-only, journaled)
map auto_home on /System/Volumes/Data/home (autofs, automounted, nobrowse)
//ada@nas._smb._tcp.local/home on /Volumes/Photos on NAS (2) (smbfs, nodev, mounted by ada)
"""


@pytest.mark.parametrize(
    ("path", "remote"),
    [
        ("/home/ada/.local/share", True),
        ("/home/ada/disk/library", False),
        ("/homework", False),
        ("/mnt/our photos", True),
        ("/mnt/shell/library", True),
        ("/mnt/stick/library", False),
    ],
)
def test_the_nearest_mount_decides(path, remote):
    assert volumes.lies_on_remote(Path(path), volumes.linux_mounts(LINUX)) == remote


def test_a_macs_mounts():
    mounts = volumes.macos_mounts(MACOS)
    assert volumes.lies_on_remote(Path("/Volumes/Photos on NAS (2)/library"), mounts)
    assert not volumes.lies_on_remote(Path("/Users/ada"), mounts)
