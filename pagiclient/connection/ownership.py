"""Tell our own changes to the world from other clients'. No I/O.

Every client hears every line. So if the world confirms a change more often than we asked for it,
somebody else asked for it too. We report that only when a batch ends, so that a replay reports it
at the same place: a replay keeps the order of the lines, but not their timing.
"""

from collections import Counter
from collections.abc import Sequence

from pagiclient.protocol.commands import Command, Print, RemoveReflex, SetReflex
from pagiclient.protocol.matching import Pairing
from pagiclient.protocol.messages import (
    Done,
    Effect,
    Failure,
    Key,
    Message,
    OperatorText,
    Reason,
    Reward,
    Trigger,
)

WORLD_EVENTS = (Reward, Trigger, OperatorText)  # the lines that no client and no reflex asks for
_HARMFUL_FAILURES = (Reason.LOAD_FAILED, Reason.NO_IMAGE)  # these spoil the scene


class Ownership:
    """What we have done to the world, and what others have.

    Attributes:
        reflexes: The names of the reflexes that we have set, and must remove on leaving.
        foreign_change: The first line that showed another controller changing the world.
        unasked_replies: How many lines have come that were neither asked for nor `WORLD_EVENTS`.
    """

    def __init__(self) -> None:
        self.reflexes: list[str] = []
        self.foreign_change: Message | None = None
        self.unasked_replies = 0
        self._first_foreign: Message | None = None
        self._owed: Counter[Key | None] = Counter()  # replies that may yet come late
        self._actions: dict[str, set[Key | None]] = {}  # the replies that our reflexes can cause
        # A reflex's last actions are answered after its removal is, and so in the next batch.
        self._just_removed: set[Key | None] = set()
        self._removed_before: set[Key | None] = set()

    @property
    def has_reflexes(self) -> bool:
        """Whether a reflex of ours could fire."""
        return bool(self._actions)

    def sent(self, commands: Sequence[Command]) -> None:
        """Take the commands of a batch as it starts."""
        for command in commands:
            if type(command) is SetReflex:
                self._add_reflex(command)

    def abandoned(self, commands: Sequence[Command]) -> None:
        """Nobody waits for these commands any more. If their replies come, they are still ours."""
        self._owed.update(command.key for command in commands)

    def overheard(self, message: Message) -> None:
        """Take a line that answers no waiting command."""
        self.unasked_replies += not isinstance(message, WORLD_EVENTS)
        if not _shows_change(message) or (key := message.key) is None:
            return
        verb, name = key
        foreign = not self._is_ours(key)
        # Another client's reflex might only read. If it changes anything, we will hear that.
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
                self._add_reflex(command)  # again, in case we overheard an older one's removal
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
        # We cannot count a reflex's firings, since `reflexFired` may be lost or switched off.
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
