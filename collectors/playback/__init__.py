"""Show a recording by running its requests again in the simulator.

`rerun` makes the world of one segment, `filming` takes its pictures, and `rendering` writes them.
"""
