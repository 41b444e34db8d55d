"""What `analysis` raises."""


class InputError(ValueError):
    """A table or an argument cannot be used. The message says where, and why."""
