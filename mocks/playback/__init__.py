"""Replay a recording.

`script` reads it as steps, `cursor` walks them, `misses` says why a request is not among them,
`performance` answers one controller, and `service` puts that behind a socket.
"""
