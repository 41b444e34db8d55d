"""Piaget's interview: a learner predicts, gives its reason, watches, and explains again."""

from collectors.tasks.interview.task import Interview

__all__ = ["Interview"]
