"""From a socket to answered commands.

With no I/O: `state` follows the batch in flight, `calls` decides what goes into each batch and
who gets which reply, and `ownership` tells our own changes to the world from other clients'.
With I/O: `link` moves lines, `acknowledger` and its `timer` keep them coming, `handshake` learns
what is on the other end, `batcher` drives the state and records it, and `inbox` keeps what nobody
asked for until listeners read it.
"""
