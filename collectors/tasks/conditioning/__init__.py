"""Cues, or none, and then food, or none: the experiments that causal support is about."""

from collectors.tasks.conditioning.task import Conditioning

__all__ = ["Conditioning"]
