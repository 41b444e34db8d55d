"""Show a recording by running its requests again in the simulator.

A recording has one segment for each connection, and a segment has one batch for each round trip.
`rerun` rebuilds a segment's world, `filming` takes pictures of it, and `rendering` saves them.
"""
