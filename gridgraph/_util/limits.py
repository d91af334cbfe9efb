"""The stated limits, and the checks that refuse a request before it starts."""

import os
import sys

from gridgraph.errors import LimitError, OutOfMemoryError

MAX_FILE_BYTES = 2**31
MAX_CELLS = 1_000_000_000
MAX_SYMBOLS = 4096
MAX_MOVES = 1024
MAX_STATES = 65_536  # In a whole table.
MAX_PLACES = 22  # To visit.
DEFAULT_MAX_STATES = 10_000_000  # The (cell, state) pairs that a search with no whole table may reach.
MAX_REACHED_STATES = 2**31 - 2  # However high its max_states is.
MAX_AMOUNT = 10**9  # That one move can spend of a budget.
MAX_SPENT = 4 * 10**9  # That a search counts in all.
MAX_TABLE_ENTRIES = 2_000_000
MAX_SEARCH_NODES = 2**32 - 1  # The table kernels number their nodes in 32 bits.
MAX_GRAPH_SIZE = 2**31 - 1  # Nodes, and edges: scipy's solvers take int32 indices.
MAX_MOVE_COST = 1e290  # No sum of these overflows float64.
MAX_TOTAL = 1e300  # No route costs as much, so a higher limit is the same as this.
MAX_NATIVE_COST = 2**62 - 1  # Two of these still add up in 64 bits.
MAX_FLOAT_COST = 2**53 - 1  # Past this, float64 skips whole numbers.

REAL_TOLERANCE = 1e-9  # Two engines agree on a real cost if they differ by less than this share of it.
ROUNDING_BITS = 8  # In choosing between routes, so many last bits of a real cost are taken for rounding.
ROUNDING = 2.0 ** (ROUNDING_BITS - 52)
_MOST_ROUNDINGS = 2**18  # The errors of more additions than this are taken to cancel.

# Asking the system costs more than a small job does.
UNCHECKED_BYTES = 64 * 2**20


def rounding(moves: float) -> float:
    """The share of a real total that can be rounding: half a last bit for each addition, and a few more."""
    return (4 + min(moves, _MOST_ROUNDINGS) / 2) * sys.float_info.epsilon


def require_at_most(count: int, limit: int, what: str, advice: str) -> None:
    """Refuse `count` of `what` if that is past `limit`."""
    if count > limit:
        raise LimitError(f"{count:,} {what} is past the limit of {limit:,}; {advice}")


def require_memory(size: int, job: str, advice: str = "use a smaller grid or fewer states") -> None:
    """Refuse a job that needs `size` more bytes than this process can have."""
    if size > UNCHECKED_BYTES and size > (available := available_memory()):
        raise OutOfMemoryError(
            f"{job} needs about {size / 1e9:,.2f} GB of memory "
            f"and {available / 1e9:,.2f} GB is available; {advice}"
        )


def available_memory() -> int:
    """The bytes that are left under the tightest of free memory, address space and container cap."""
    import psutil

    from gridgraph._util.cgroups import room_under_limits

    process = psutil.Process()
    used = process.memory_info()
    room = [psutil.virtual_memory().available]
    if sys.platform == "linux":
        address_space, _ = process.rlimit(psutil.RLIMIT_AS)
        if address_space != psutil.RLIM_INFINITY:
            room.append(address_space - used.vms)
        room.extend(room_under_limits(used.rss))
    return max(0, min(room))


def used_memory() -> int:
    """The bytes that this process has in memory."""
    import psutil

    return psutil.Process().memory_info().rss


def usable_cores() -> int:
    """The number of cores that this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def require_room_to_search(nodes: int, memory: float) -> None:
    """Refuse a native search whose nodes cannot be numbered, or whose bytes do not fit."""
    require_at_most(nodes, MAX_SEARCH_NODES, "nodes (cells x states)", "use fewer of either")
    require_memory(int(memory), "the search")
