"""Control groups, as synthetic copies of the files in which Linux describes them."""

from functools import partial
from types import SimpleNamespace

import psutil
import pytest

from modelacc_gui.data import limits
from modelacc_gui.data.free_memory import free_memory
from modelacc_gui.errors import InputError

MACHINE = 64_000_000_000


@pytest.fixture
def system(tmp_path, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=MACHINE))

    def system(membership, files):
        texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
        for name, text in {"proc/self/cgroup": membership, **texts}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{text}\n")
        return tmp_path

    return system


def test_version_2_leaves_the_limit_less_what_is_not_cache(system):
    stat = "anon 300\nfile 450\nactive_file 150\ninactive_file 250\nshmem 50"
    root = system("0::/", {"memory.max": 2000, "memory.current": 750, "memory.stat": stat})
    assert free_memory(root) == 1650


def test_version_1_is_found_where_a_container_mounts_its_own_group(system):
    files = {
        "memory/memory.limit_in_bytes": 2000,
        "memory/memory.usage_in_bytes": 900,
        "memory/memory.stat": "inactive_file 1\ntotal_inactive_file 200\ntotal_active_file 30",
    }
    root = system("5:cpu,cpuacct:/docker/ab\n4:memory:/docker/ab\n0::/", files)
    assert free_memory(root) == 1330


@pytest.mark.parametrize(("pod", "job", "left"), [(1000, 5000, 300), (5000, 1000, 900)])
def test_the_tightest_of_nested_groups_decides(system, pod, job, left):
    files = {
        "pod/memory.max": pod,
        "pod/memory.current": 700,
        "pod/job/memory.max": job,
        "pod/job/memory.current": 100,
        "other/memory.max": 1,
    }
    assert free_memory(system("0::/pod/job", files)) == left


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        ("0::/", {"memory.max": "max", "memory.current": 5}),
        ("4:memory:/", {"memory/memory.limit_in_bytes": 9223372036854771712}),
    ],
)
def test_a_group_with_no_limit_leaves_the_machines_memory(system, membership, files):
    assert free_memory(system(membership, files)) == MACHINE


def test_a_system_with_no_groups_leaves_the_machines_memory(system, tmp_path):
    assert free_memory(tmp_path) == MACHINE


def test_a_group_past_its_limit_has_nothing_left(system):
    assert free_memory(system("0::/", {"memory.max": 100, "memory.current": 120})) == 0


def test_a_file_that_fits_the_machine_but_not_the_container_is_refused(system, monkeypatch):
    root = system("0::/", {"memory.max": 2_000_000_000, "memory.current": 500_000_000})
    monkeypatch.setattr(limits, "free_memory", partial(free_memory, root))
    with pytest.raises(InputError, match=r"1\.5 GB is free"):
        limits.check_memory(rows=50_000_000, parsed_columns=2, holder="big.csv")
