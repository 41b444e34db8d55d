"""From a socket to answered commands: `link` moves lines, `handshake` learns what is on the
other end, `batcher` and `calls` get each command its own reply, and `inbox` keeps the rest for
listeners."""
