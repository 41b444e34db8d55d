"""Tell our own changes to the world from other clients'. No I/O.

Every client hears every line. So a change that is acknowledged more often than we asked for it
was somebody else's, even if that is a copy of our own program. The verdict moves only when a
batch ends: a replay keeps the order of lines and barriers, but not their timing.
"""

from collections import Counter
from collections.abc import Sequence

from pagiclient.protocol.commands import Command, Print, RemoveReflex, SetReflex
from pagiclient.protocol.matching import Pairing
from pagiclient.protocol.messages import Done, Effect, Failure, Key, Message, Reason

_HARMFUL_FAILURES = (Reason.LOAD_FAILED, Reason.NO_IMAGE)  # these spoil the scene


class Ownership:
    """`reflexes` names those that we have set and must remove. `foreign_change` is the first
    line, up to the end of the last batch, that showed another controller at work."""

    def __init__(self) -> None:
        self.reflexes: list[str] = []
        self.foreign_change: Message | None = None
        self._first_foreign: Message | None = None
        self._owed: Counter[Key | None] = Counter()  # replies that may yet come late
        self._actions: dict[str, set[Key | None]] = {}  # of our reflexes that may be firing
        # A reflex's last actions are answered after its removal is, and so in the next batch.
        self._just_removed: set[Key | None] = set()
        self._removed_before: set[Key | None] = set()

    def sent(self, commands: Sequence[Command]) -> None:
        for command in commands:
            if type(command) is SetReflex:
                self._add_reflex(command)

    def abandoned(self, commands: Sequence[Command]) -> None:
        """Nobody waits for these commands' replies, so they will be overheard."""
        self._owed.update(command.key for command in commands)

    def overheard(self, message: Message) -> None:
        """Take a line that answers no waiting command."""
        if not _shows_change(message) or (key := message.key) is None:
            return
        verb, name = key
        foreign = not self._is_ours(key)
        # Another's reflex may only read. If it does more, its actions will show.
        harmless = verb in (SetReflex.verb, RemoveReflex.verb) and name not in self._actions
        if foreign and not harmless:
            self._first_foreign = self._first_foreign or message
        if verb == RemoveReflex.verb:
            self._stop_reflex(name)
        elif verb == SetReflex.verb and foreign:
            self._forget_reflex(name)

    def batch_ended(self, commands: Sequence[Command], pairing: Pairing) -> None:
        """Call this once the lines before the batch's echo have been `overheard`."""
        for command, reply in zip(commands, pairing.replies, strict=True):
            if type(command) is SetReflex:
                self._add_reflex(command)  # again, since what was overheard may be older
            elif type(command) is RemoveReflex and reply is not None:
                self._forget_reflex(command.name)
        # A replay ends a batch that timed out at once, and gives its late replies afterwards.
        self._owed.clear()
        if pairing.unheard:
            self.abandoned(pairing.unheard)
        self._removed_before, self._just_removed = self._just_removed, set()
        self.foreign_change = self._first_foreign

    def _is_ours(self, key: Key) -> bool:
        if self._owed[key]:
            self._owed[key] -= 1
            return True
        # Firings cannot be counted, since their own line may be lost or switched off.
        actions = (*self._actions.values(), self._just_removed, self._removed_before)
        return any(key in keys for keys in actions)

    def _add_reflex(self, reflex: SetReflex) -> None:
        self._stop_reflex(reflex.name)
        self._actions[reflex.name] = {action.key for action in reflex.actions}
        if reflex.name not in self.reflexes:
            self.reflexes.append(reflex.name)

    def _stop_reflex(self, name: str) -> None:
        self._just_removed.update(self._actions.pop(name, ()))

    def _forget_reflex(self, name: str) -> None:
        self._stop_reflex(name)
        if name in self.reflexes:
            self.reflexes.remove(name)


def _shows_change(message: Message) -> bool:
    if isinstance(message, Failure):
        return message.reason in _HARMFUL_FAILURES
    return isinstance(message, Effect) or (isinstance(message, Done) and message.verb != Print.verb)
