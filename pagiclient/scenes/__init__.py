"""Scenes: what is in the world at the start, typed by a person or saved by PAGI World."""

from pagiclient.scenes.scene import Scene
from pagiclient.scenes.setup import Box, Setup
from pagiclient.scenes.sources import TaskSource, is_scene, open_task
from pagiclient.scenes.stock import STOCK, StockItem
from pagiclient.scenes.task_file import (
    SavedObject,
    TaskFile,
    TriggerSettings,
    decode_task,
    encode_task,
    read_task,
)

__all__ = [
    "STOCK",
    "Box",
    "SavedObject",
    "Scene",
    "Setup",
    "StockItem",
    "TaskFile",
    "TaskSource",
    "TriggerSettings",
    "decode_task",
    "encode_task",
    "is_scene",
    "open_task",
    "read_task",
]
