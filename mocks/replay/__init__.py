"""Replay a recording.

`steps` reads it as steps, `cursor` walks them, `misses` says why a request is not among them,
`responder` answers one controller, and `service` puts that behind a socket.
"""
