"""The kernels for BreakWalls and FewestWalls with four neighbours.

- detour.py: BreakWalls on open maps.
- frontier.py: BreakWalls in corridors. entries.pxd has its packed values.
- flood.py: FewestWalls.
- tiles.py: the map as 8 x 8 cells to a word, for detour.py and flood.py.

Each `search` method declares -9 as its sign of an exception, because -1 to -3 are among its results.
"""
