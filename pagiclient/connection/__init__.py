"""Turn a stream of lines into answered commands.

A batch is the commands of one round trip: one write, and all the replies to it.

These modules make the decisions. They do no I/O and read no clock, so tests can drive them:

- `calls` decides which commands go into each batch, and who gets which reply.
- `state` follows the lines of the batch in flight, which is sent but not yet fully answered.
- `ownership` tells our own changes to the world from those of other clients.
- `schedule` decides what to write and when. It asks `acknowledging` and `speed_up`.

These modules carry the decisions out:

- `link` moves the lines, and `handshake` learns what is on the other end.
- `batcher` gives the schedule a link, a recorder and the timers of `timer`.
- `inbox` keeps the lines that nobody asked for, until listeners read them.
"""
