"""Replay a recording.

- `steps` reads the recording as requests, each with its replies.
- `cursor` keeps a controller's place among those steps.
- `responder` answers one controller, and `service` connects it to a socket.
- `repeats` answers a reading that is asked for again after a fault.
- `unplayed` finds the requests that never came, and `misses` writes the message for each failure.
"""
