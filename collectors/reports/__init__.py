"""One self-contained page about any task's recording.

`findings` runs the models. The task and `general_sections` then say in words what came of them,
and `page` puts those sections together.
"""
