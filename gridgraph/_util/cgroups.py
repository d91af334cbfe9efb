"""The memory that is left under Linux's control groups, which is how containers are limited."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class _Version(NamedTuple):
    mount: str
    limit_file: str
    used_field: str  # In memory.stat. It leaves out cached files, which the system drops when it must.


# By the controller that /proc/self/cgroup names. Version 2 names none.
_VERSIONS = {
    "": _Version("sys/fs/cgroup", "memory.max", "anon"),
    "memory": _Version("sys/fs/cgroup/memory", "memory.limit_in_bytes", "total_rss"),
}


def room_under_limits(resident: int, root: Path = Path("/")) -> Iterator[int]:
    """The bytes left under each limit that binds this process, which itself uses `resident` bytes."""
    for version, folder in _groups(root):
        with suppress(OSError, ValueError):  # The group is out of sight, or its limit is "max".
            limit = int((folder / version.limit_file).read_text())
            yield limit - max(resident, _used(folder, version))


def _groups(root: Path) -> Iterator[tuple[_Version, Path]]:
    """This process's groups, and every group above them.

    A container often sees its own group at the mount, under a path that names it as the host does. Going
    up that path ends at the mount, so that case needs nothing more.
    """
    try:
        lines = (root / "proc/self/cgroup").read_text(errors="surrogateescape").splitlines()
    except OSError:
        lines = [f"0:{controller}:/" for controller in _VERSIONS]
    for line in lines:
        _, controllers, path = line.split(":", 2)
        group = Path(path.lstrip("/"))
        for controller in _VERSIONS.keys() & controllers.split(","):
            version = _VERSIONS[controller]
            yield from ((version, root / version.mount / above) for above in (group, *group.parents))


def _used(folder: Path, version: _Version) -> int:
    """What all the processes of a group use together, or 0 if it does not say."""
    with suppress(OSError):
        fields = dict(line.split() for line in (folder / "memory.stat").read_text().splitlines())
        return int(fields.get(version.used_field, 0))
    return 0
