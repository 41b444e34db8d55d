"""Replay a recording.

`steps` reads it, `cursor` walks the steps, `responder` answers one controller, and `service` puts
that behind a socket. `unplayed` finds requests that never came, and `misses` words each failure.
"""
