"""One self-contained page about any task's recording.

`findings` runs the models, `model_sections` and the task say what came of them, and `page` lays
those sections out.
"""
