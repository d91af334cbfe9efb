"""A request past a limit, or past the memory available, is refused with the numbers."""

import subprocess
import sys

import numpy as np
import pytest

import gridgraph as gg
from gridgraph._util import cgroups, limits
from gridgraph.engines.native.engine import NativeEngine
from gridgraph.engines.native.walls import FrontierKernel
from gridgraph.engines.query import query_for

LARGE = "gg.Grid(np.eye(5000, dtype=np.uint8)[::-1])"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda grid: gg.Grid(np.broadcast_to(np.uint8(0), (10**5, 10**5))), "10,000,000,000 cells"),
        (lambda grid: gg.Grid(np.arange(10**4).reshape(100, 100), wall=""), "10,000 distinct symbols"),
        (lambda grid: gg.state_graph(grid, gg.BreakWalls(10**12)), "65,537 states"),
        (lambda grid: gg.state_graph(grid, gg.BreakWalls(3000)), "3,001,000,000 nodes"),
        (lambda grid: gg.state_graph(grid, gg.BreakWalls(1000)).to_scipy(), "edges"),
        (lambda grid: gg.state_fields(grid, gg.DayAndNight(3000)), "nodes"),
        (
            lambda grid: gg.distance(grid, gg.LimitedJumps(1, [gg.Move(2, n) for n in range(2000)])),
            "2,000 moves",
        ),
    ],
)
def test_stated_limits(call, message):
    with pytest.raises(gg.GridGraphError, match=f"{message}.* is past the limit of"):
        call(gg.Grid(np.eye(1000, dtype=bool)[::-1]))


def test_the_kernels_check_before_they_allocate(monkeypatch):
    # An earlier search may have left up to 8 MB for reuse. At this size, the need rounds to 0.13 either way.
    grid = gg.Grid(np.zeros((8200, 8200), np.uint8))
    monkeypatch.setattr(limits, "available_memory", lambda: 10**6)
    with pytest.raises(MemoryError, match=r"the search needs about 0\.13 GB of memory and 0\.00 GB"):
        NativeEngine(query_for(grid, gg.BreakWalls(1)), forced=FrontierKernel).distance()


V1, V2 = "memory/{}memory.limit_in_bytes", "{}memory.max"


@pytest.mark.parametrize(
    ("membership", "files", "room"),
    [
        ("0::/", {V2.format(""): 500}, 490),
        (None, {V2.format(""): 500}, 490),
        ("0::/a/b", {V2.format("a/b/"): 300, V2.format("a/"): 500, V2.format("other/"): 20}, 290),
        ("0::/a/b:c", {V2.format("a/b:c/"): "max", V2.format("a/"): 500}, 490),
        (
            "0::/a/b",
            {V2.format("a/b/"): 300, V2.format("a/"): 500, "a/memory.stat": "anon 400\nfile 90"},
            100,
        ),
        ("0::/a", {V2.format("a/"): "max"}, None),
        ("5:cpu:/x\n4:memory:/docker/1f\n0::/", {V1.format(""): 500, V1.format("x/"): 20}, 490),
        ("4:cpu,memory:/job/step", {V1.format("job/step/"): 2**63 - 4096, V1.format("job/"): 200}, 190),
        ("4:memory:/", {V1.format(""): 500, "memory/memory.stat": "rss 5\ntotal_rss 70"}, 430),
        ("1:name=systemd:/", {}, None),
    ],
)
def test_a_container_limit_is_seen_under_either_version_and_at_any_depth(tmp_path, membership, files, room):
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    if membership:
        files["proc/self/cgroup"] = membership
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert min(cgroups.room_under_limits(10, tmp_path), default=None) == room


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has control groups")
def test_a_container_limit_refuses_a_job(monkeypatch):
    monkeypatch.setattr(cgroups, "room_under_limits", lambda resident: [10**12, 2 * 10**7])
    with pytest.raises(MemoryError, match=r"0\.02 GB is available"):
        gg.state_graph(gg.Grid(np.zeros((2000, 2000), bool)), gg.BreakWalls(1)).to_scipy()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.posix
def test_an_address_space_cap_gives_a_refusal_and_not_a_crash():
    calls = [
        "gg.state_graph(grid, gg.BreakWalls(3)).to_scipy()",
        "gg.state_graph(grid, gg.BreakWalls(0)).to_networkx()",
        "gg.distance(grid, gg.BreakWalls(1), engine='scipy')",
        "gg.state_fields(grid, gg.BreakWalls(30))",
        "gg.cost_to_go(grid, gg.DayAndNight(30))",
        "gg.cross_validate(grid, gg.BreakWalls(1))",
    ]
    script = f"""
import resource
resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))
import numpy as np, gridgraph as gg
grid = {LARGE}
print(gg.distance(grid, gg.BreakWalls(1)))
for call in {calls}:
    try:
        eval(call)
    except gg.GridGraphError as error:
        print(error)
"""
    answer, *refusals = subprocess.check_output([sys.executable, "-c", script], text=True).splitlines()
    assert answer == "9998"
    assert len(refusals) == len(calls)
    assert all("GB is available" in refusal for refusal in refusals)
