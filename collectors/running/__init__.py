"""Run any task: the `runner` follows a `plan`, and the task works through a `session`."""
