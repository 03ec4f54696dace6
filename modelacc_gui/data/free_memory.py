"""How much more memory this process may take, on the machine and in its container."""

from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from msgspec import Struct


class _Hierarchy(Struct, frozen=True):
    """Where one version of Linux's control groups keeps its figures."""

    mount: str
    limit: str
    usage: str
    cache: tuple[str, ...]
    """Keys of memory.stat. Cached files count as used, but give way when memory is wanted."""


_VERSION_1 = _Hierarchy(
    mount="sys/fs/cgroup/memory",
    limit="memory.limit_in_bytes",
    usage="memory.usage_in_bytes",
    cache=("total_active_file", "total_inactive_file"),
)
_VERSION_2 = _Hierarchy(
    mount="sys/fs/cgroup",
    limit="memory.max",
    usage="memory.current",
    cache=("active_file", "inactive_file"),
)


def free_memory(root: Path = Path("/")) -> int:
    """The bytes left on the machine, or in the tightest control group if that is less."""
    import psutil

    amounts = [psutil.virtual_memory().available]
    for folder, hierarchy in _own_groups(root):
        left = _left_in(folder, hierarchy)
        if left is not None:
            amounts.append(left)
    return min(amounts)


def _text_of(path: Path) -> str:
    """Empty where the system does not give this file."""
    try:
        return path.read_text("utf-8", "surrogateescape").strip()
    except OSError:
        return ""


def _own_groups(root: Path) -> Iterator[tuple[Path, _Hierarchy]]:
    """The control groups of this process, and all above them.

    A container sees its own at the very top.
    """
    for line in _text_of(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers:
            hierarchy = _VERSION_2
        elif "memory" in controllers.split(","):
            hierarchy = _VERSION_1
        else:
            continue
        group = PurePosixPath(path.lstrip("/"))
        for each in (group, *group.parents):
            yield root / hierarchy.mount / each, hierarchy


def _left_in(folder: Path, hierarchy: _Hierarchy) -> int | None:
    """The bytes that a group still allows, or None if it sets no limit."""
    limit = _text_of(folder / hierarchy.limit)
    if not limit.isdigit():
        return None
    used = int(_text_of(folder / hierarchy.usage) or 0)
    for line in _text_of(folder / "memory.stat").splitlines():
        key, _, amount = line.partition(" ")
        if key in hierarchy.cache:
            used -= int(amount)
    return max(0, int(limit) - used)
