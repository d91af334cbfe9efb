"""gridgraph export"""

from pathlib import Path

import click

from gridgraph._util.arrays import Ints
from gridgraph.cli.options import Job, limit_option, map_and_rule_options
from gridgraph.cli.output import echo
from gridgraph.errors import InputError
from gridgraph.grid.places import FlatCells
from gridgraph.io.graph_files import COUNTING_FROM_ONE, graph_suffix
from gridgraph.rule import Cost, defines
from gridgraph.solve import state_graph

_MOST_NODES_LISTED = 12


def _graph_file(context: click.Context, argument: click.Parameter, name: str) -> Path:
    graph_suffix(name)
    return Path(name)


@click.command()
@map_and_rule_options
@click.argument("out", callback=_graph_file)
@click.option("--reachable", is_flag=True, help="Keep only what can be reached from the start.")
@limit_option("Of what a rule's successors reach, keep only what costs no more than this.")
def command(job: Job, out: Path, reachable: bool, limit: Cost | None) -> None:
    """Write a map's state graph to a file for other tools.

    The suffix of OUT chooses the format: .graphml, .gexf, .dot, .mtx (Matrix Market), .npz (scipy) or
    .gr (DIMACS).
    """
    if limit is not None and not defines(job.rule, "successors"):
        raise InputError("--limit is for a rule with successors; to leave nodes out, use --reachable")
    graph = state_graph(job.grid, job.rule, job.start, limit=limit, max_states=job.max_states)
    first = out.suffix.lower() in COUNTING_FROM_ONE
    starts = graph.start_nodes(job.ends.starts) + first
    goals = graph.goal_nodes(job.ends.goals) + first
    nodes, edges = graph.write(out, reachable_from=FlatCells(job.ends.starts) if reachable else None)
    echo(job.heading)
    echo(f"Wrote {out}: {nodes:,} nodes{' reachable' * reachable}, {edges:,} edges")
    echo(f"Start: {_listed(starts)}. Goal: {_listed(goals)}.")


def _listed(nodes: Ints) -> str:
    if len(nodes) == 0:
        return "none of its nodes"
    shown = ", ".join(map(str, nodes[:_MOST_NODES_LISTED].tolist()))
    more = f" and {len(nodes) - _MOST_NODES_LISTED:,} more" * (len(nodes) > _MOST_NODES_LISTED)
    return f"node {shown}" if len(nodes) == 1 else f"any of nodes {shown}{more}"
