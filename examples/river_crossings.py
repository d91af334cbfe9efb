"""The quickest walk over real hills with at most k river crossings. This writes river_crossings.png.

The heights are jacksboro_fault_dem.npz from matplotlib's sample data: metres, at 3 seconds of arc, round the
Jacksboro Fault in Tennessee. It has no rivers, so this traces some down its valleys.
"""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.cbook import get_sample_data

import gridgraph as gg


class Hike(gg.Rule):
    moves = gg.EIGHT

    def weight(self, move, here, there):  # Hours, by Tobler's hiking function.
        metres = np.hypot(93 * move.dr, 74 * move.dc)
        return metres / 6000 * np.exp(3.5 * abs((there.height - here.height) / metres + 0.05))


height = get_sample_data("jacksboro_fault_dem.npz")["elevation"]
valleys, river = gg.Grid.from_costs(np.exp(height / 50)), np.zeros(height.shape, bool)
for spring in np.mgrid[30:344:70, 30:403:70].reshape(2, -1).T:
    river[*gg.shortest_path(valleys, gg.Raster(), spring, gg.BORDER).path.T] = True
land = gg.Grid(np.zeros_like(river), data={"height": height, "river": river})

curve = gg.tradeoff(land, (12, 60), (335, 45), rule=Hike(), crossing="river", most=4)

figure, (left, right) = plt.subplots(1, 2, figsize=(10.5, 5), width_ratios=(5, 3), layout="constrained")
left.plot(*curve[0].route().path.T[::-1], "k--", linewidth=1.2, label="with no crossing")
gg.plot_route(curve[2].route(), ax=left, title="the quickest walk with two crossings")
gg.plot_tradeoff(curve, ax=right).set(ylabel="hours")

if __name__ == "__main__":
    print([(crossings, round(hours, 1)) for crossings, hours in curve])
    gg.save_picture(figure, "river_crossings.png")
