"""PAGI World's wire protocol, for both ends of the socket and with no I/O.

A *command* goes to the world as a *request*; a *message* comes back as a *line*. Commands and
messages are the same in both dialects, and only a `Codec` knows how a dialect spells them.
"""
