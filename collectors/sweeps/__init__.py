"""Sweeps: one task, run for every combination of some settings' values and for several seeds."""
