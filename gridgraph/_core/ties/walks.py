"""Passes over a CSR graph with no costs. A node leads to indices[indptr[node] : indptr[node + 1]]."""

import cython
import numpy as np
from cython.cimports.gridgraph._core.support import SOURCE_DIGEST, poll_by_row
from cython.cimports.libc.stdint import int32_t, int64_t, uint8_t

DIGEST = SOURCE_DIGEST

# Roughly the work of one node, by which Ctrl-C is polled. Adding long integers is far more.
NODE_WORK = cython.declare(int64_t, 16)
COUNTING_WORK = cython.declare(int64_t, 4096)


def breadth_first(
    indptr: cython.const[int64_t][::1],
    indices: cython.const[int32_t][::1],
    origins: cython.const[int64_t][::1],
    first_hub: int64_t,
):
    """For each node: its depth, or -1, and the last node before it that is no hub.

    The origins are distinct. The nodes from `first_hub` on are hubs, which add nothing to the depth.
    """
    size: int64_t = indptr.shape[0] - 1
    found = np.full((2, size), -1, np.int32)
    depths: int32_t[::1] = found[0]
    parents: int32_t[::1] = found[1]
    # Hubs go on a stack at the far end of the queue, which is emptied first.
    waiting: int32_t[::1] = np.empty(size, np.int32)
    front: int64_t = 0
    back: int64_t = origins.shape[0]
    top: int64_t = size
    index: int64_t
    with cython.nogil:
        for index in range(back):
            waiting[index], depths[origins[index]] = origins[index], 0
        while front < back or top < size:
            node: int32_t
            if top < size:
                node, top = waiting[top], top + 1
            else:
                node, front = waiting[front], front + 1
                poll_by_row(front, NODE_WORK)
            for index in range(indptr[node], indptr[node + 1]):
                head: int32_t = indices[index]
                if depths[head] >= 0:
                    continue
                parents[head] = node if node < first_hub else parents[node]
                if head < first_hub:
                    waiting[back], depths[head] = head, depths[node] + 1
                    back += 1
                else:
                    top -= 1
                    waiting[top], depths[head] = head, depths[node]
    return found[0], found[1]


def transpose(indptr: cython.const[int64_t][::1], indices: cython.const[int32_t][::1]):
    """The same graph with every edge reversed."""
    size: int64_t = indptr.shape[0] - 1
    new_indptr, new_indices = np.zeros(size + 1, np.int64), np.empty(indices.shape[0], np.int32)
    ends: int64_t[::1] = new_indptr
    tails: int32_t[::1] = new_indices
    node: int64_t
    edge: int64_t
    with cython.nogil:
        for edge in range(indices.shape[0]):
            ends[indices[edge]] += 1
        for node in range(size):
            ends[node + 1] += ends[node]
        # Each node's edges are filled in from their end, which leaves that at their beginning.
        for node in range(size):
            for edge in range(indptr[node], indptr[node + 1]):
                ends[indices[edge]] -= 1
                tails[ends[indices[edge]]] = node
            poll_by_row(node, NODE_WORK)
    return new_indptr, new_indices


def topological_order(indptr: cython.const[int64_t][::1], indices: cython.const[int32_t][::1]):
    """The nodes, each after all that lead to it, or None if there is a cycle."""
    size: int64_t = indptr.shape[0] - 1
    result = np.empty(size, np.int32)
    order: int32_t[::1] = result
    unseen_edges: int32_t[::1] = np.zeros(size, np.int32)
    done: int64_t = 0
    ready: int64_t = 0
    index: int64_t
    with cython.nogil:
        for index in range(indices.shape[0]):
            unseen_edges[indices[index]] += 1
        for index in range(size):
            if unseen_edges[index] == 0:
                order[ready] = index
                ready += 1
        while done < ready:
            for index in range(indptr[order[done]], indptr[order[done] + 1]):
                unseen_edges[indices[index]] -= 1
                if unseen_edges[indices[index]] == 0:
                    order[ready] = indices[index]
                    ready += 1
            done += 1
            poll_by_row(done, NODE_WORK)
    return result if done == size else None


def count_walks(
    indptr: cython.const[int64_t][::1],
    indices: cython.const[int32_t][::1],
    order: cython.const[int32_t][::1],
    sources: cython.const[int64_t][::1],
    is_target: cython.const[uint8_t][::1],
):
    """The exact number of walks from a source to a target."""
    walks: list = [0] * order.shape[0]
    total: object = 0
    index: int64_t
    edge: int64_t
    for index in range(sources.shape[0]):
        walks[sources[index]] = 1
    for index in range(order.shape[0]):
        node: int32_t = order[index]
        # A count can have thousands of digits, so each is let go as soon as it has been passed on.
        arriving: object = walks[node]
        walks[node] = None
        if is_target[node]:
            total += arriving
        for edge in range(indptr[node], indptr[node + 1]):
            earlier: object = walks[indices[edge]]
            walks[indices[edge]] = earlier + arriving if earlier else arriving
        poll_by_row(index, COUNTING_WORK)
    return total


def most_marked(
    indptr: cython.const[int64_t][::1],
    indices: cython.const[int32_t][::1],
    order: cython.const[int32_t][::1],
    marked: cython.const[uint8_t][::1],
):
    """The most marked nodes that any walk enters."""
    result = np.zeros(order.shape[0], np.int32)
    most: int32_t[::1] = result
    index: int64_t
    edge: int64_t
    with cython.nogil:
        for index in range(order.shape[0]):
            for edge in range(indptr[order[index]], indptr[order[index] + 1]):
                most[indices[edge]] = max(most[indices[edge]], most[order[index]] + marked[indices[edge]])
            poll_by_row(index, NODE_WORK)
    return int(result.max(initial=0))


def subgraph(
    indptr: cython.const[int64_t][::1], indices: cython.const[int32_t][::1], nodes: cython.const[int64_t][::1]
):
    """The graph of these nodes and the edges between them. They are numbered anew, in the order given."""
    numbers: int32_t[::1] = np.full(indptr.shape[0] - 1, -1, np.int32)
    index: int64_t
    edge: int64_t
    edges: int64_t = 0
    for index in range(nodes.shape[0]):
        numbers[nodes[index]] = index
        edges += indptr[nodes[index] + 1] - indptr[nodes[index]]
    kept_indptr, kept_indices = np.zeros(nodes.shape[0] + 1, np.int64), np.empty(edges, np.int32)
    new_indptr: int64_t[::1] = kept_indptr
    new_indices: int32_t[::1] = kept_indices
    edges = 0
    with cython.nogil:
        for index in range(nodes.shape[0]):
            for edge in range(indptr[nodes[index]], indptr[nodes[index] + 1]):
                if numbers[indices[edge]] >= 0:
                    new_indices[edges] = numbers[indices[edge]]
                    edges += 1
            new_indptr[index + 1] = edges
            poll_by_row(index, NODE_WORK)
    return kept_indptr, kept_indices[:edges]
