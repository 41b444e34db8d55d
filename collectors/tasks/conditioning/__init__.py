"""Experiments in which a cue may bring food or stop it, which causal support was made for."""

from collectors.tasks.conditioning.task import Conditioning

__all__ = ["Conditioning"]
