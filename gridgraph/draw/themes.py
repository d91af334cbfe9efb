"""The colours of the explorer's picture. The light theme has the palette of every other drawing."""

from gridgraph.draw import shading, sketch

STATE_COLORS = ["#0b62c4", "#b92f8d", "#0a7a58", "#6d43cf", "#96620a", "#007d9e"]  # Dark enough for text.

_SHARED = {
    "start": sketch.START_COLOR,
    "goal": sketch.GOAL_COLOR,
    "broken": sketch.BROKEN_COLOR,
    "front": "#ff8a1f",
    "refused": "#e02d24",
    "marks": ["#e0912f", "#31a8c9", "#d970b5", "#7fb539"],
    "savings": ["#ffdf8a", "#ffb34d", "#f77f3c", "#d9382e"],
}

THEMES = {
    "light": {
        **_SHARED,
        "paper": "#ffffff",
        "ink": sketch.INK_COLOR,
        "faint": "#5d6470",
        "line": "#00000016",
        "frame": "#b9bec7",
        "ground": sketch.OPEN_COLOR,
        "wall": sketch.WALL_COLOR,
        "noNumber": "#a9adb5",
        "ties": "#e3d3fa",
        "onState": "#ffffff",
        "states": STATE_COLORS,
        "progress": ["#0a7a58", "#0b62c4", "#6d43cf", "#b92f8d"],
        "costs": ["#fff4b8", "#c4e8ad", "#8dd5c8", "#92b9e8", "#b7a4e3"],
        "work": ["#dcebf7", "#8fb8de"],
        "numbers": shading.RAMP,
        "masks": shading.MASK_COLORS,
        "symbolLightness": 0.82,
    },
    "dark": {
        **_SHARED,
        "paper": "#14171c",
        "ink": "#eef0f4",
        "faint": "#a3abb9",
        "line": "#ffffff14",
        "frame": "#4a5261",
        "ground": "#22262e",
        "wall": "#8a92a1",
        "noNumber": "#555b66",
        "ties": "#4b3a78",
        "onState": "#10131a",
        "states": ["#6db6ff", "#ff8fd4", "#5fdcae", "#b9a0ff", "#f0bd5a", "#62d6e8"],
        "progress": ["#5fdcae", "#6db6ff", "#b9a0ff", "#ff8fd4"],
        "costs": ["#5f5a1e", "#2d603c", "#1a5a66", "#294785", "#4d3782"],
        "work": ["#22344b", "#38659e"],
        "numbers": ["#22262e", "#463f2c", "#6f5a30", "#9a7335", "#c4924a"],
        "masks": ["#2f86bd", "#a85585", "#3a9d7e", "#7564c0"],
        "symbolLightness": 0.3,
    },
}
