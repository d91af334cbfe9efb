"""The state graph is an ordinary DiGraph, so networkx can answer other questions: how many routes tie?"""

from pathlib import Path

import networkx as nx

import gridgraph as gg


def count_shortest_routes(grid, rule):
    """For a rule with no free moves, so that each predecessor is nearer than its node."""
    source = (*grid.start, rule.initial)
    predecessors, cost = nx.dijkstra_predecessor_and_distance(
        gg.state_graph(grid, rule).to_networkx(), source
    )
    routes = {source: 1}
    for node in sorted(cost, key=cost.get)[1:]:
        routes[node] = sum(routes[before] for before in predecessors[node])
    ends = [node for node in cost if node[:2] == grid.goal and rule.accepts(node[2])]
    best = min(map(cost.get, ends), default=None)
    return sum(routes[node] for node in ends if cost[node] == best)


if __name__ == "__main__":
    maze = gg.read_grid(Path(__file__).with_name("maze.txt"))
    for k in range(6):
        rule = gg.BreakWalls(k)
        routes = count_shortest_routes(maze, rule)
        print(f"k = {k}: {gg.distance(maze, rule)} steps, shortest routes: {routes:,}")
