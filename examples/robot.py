"""A robot that pays to turn, and may cross at most k cells that it has not seen. This writes robot.png."""

from pathlib import Path

import matplotlib.pyplot as plt

import gridgraph as gg

office = gg.read_grid(Path(__file__).with_name("office.txt"), wall="#")
office = gg.Grid(office, data={"unknown": office.mask("?")})  # A ROS map comes with this mask.
robot = gg.TurnCosts(move=1, turn=3, heading=(0, 1))

figure, axes = plt.subplots(1, 2, figsize=(12, 3.7), layout="constrained")
for ax, k in zip(axes, (0, 5), strict=True):
    route = gg.shortest_path(office, gg.AtMost(k, robot, entering="unknown"))
    gg.plot_route(route, ax=ax, title=f"at most {k} unknown cells: cost {route.cost}")

if __name__ == "__main__":
    print(gg.tradeoff(office, rule=robot, entering="unknown"))
    gg.save_picture(figure, "robot.png")
