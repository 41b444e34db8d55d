"""The frame loop: test the reflexes, run the queue of commands, let time pass."""

from collections import deque
from collections.abc import Callable
from typing import Any, Protocol

from mocks.lockstep import frame_length
from mocks.sim import expressions
from mocks.sim.effectors import Effectors
from mocks.sim.items import FileReader, Items
from mocks.sim.journal import Entry, Journal
from mocks.sim.mistakes import silent_mistakes
from mocks.sim.reflexes import Reflexes, States, parse_condition
from mocks.sim.remarks import FormatError, Remark, Remarks, ScriptError
from mocks.sim.senses import CONSTANT_READINGS, Glance, Senses
from mocks.sim.text import ascii_line, to_ascii
from mocks.sim.things import Thing
from mocks.sim.world_state import WorldState
from pagiclient.constants import FRAME
from pagiclient.errors import TaskFileError
from pagiclient.protocol import commands as c
from pagiclient.protocol.codec import Codec
from pagiclient.protocol.messages import Done, Failure, Message, OperatorText, Reason, ReflexFired
from pagiclient.protocol.sensors import EFFECTORS, SWITCHES
from pagiclient.recording.files import Content, FileKind, read_content
from pagiclient.scenes import TaskSource, open_task

MAX_QUEUE = 100_000
MAX_QUEUE_BYTES = 2**25
_WITHOUT_PITFALLS = {c.Sense, c.QueryItem, c.PushItem}  # nearly all traffic
_NEED_AN_AMOUNT = EFFECTORS - SWITCHES | {"TEST"}


class Listener(Protocol):
    """Hears what passes through a game."""

    def request(self, line: str, command: c.Command) -> None: ...
    def message(self, line: str, message: Message) -> None: ...
    def remark(self, text: str) -> None: ...


class Game:
    """PAGI World's game, without a socket or a clock. The same calls always give the same lines.

    Args:
        codec: The dialect to speak: `TEXT` or `JSON` from `pagiclient.protocol.codec`.
        task: What to start in: a `Scene`, a `.toml` or `.tsk` file, or a shipped scene's name.
            By default, it is PAGI World's own first scene.
        journal: Where to note every request and frame, so that the run can be repeated.
        read_file: The function that reads images and task files, in place of the disk.
        remark: A function that is told why a request failed, in place of the logger `mocks.sim`.

    Attributes:
        setup: The scene that it starts in, or None for the default.
        listener: An object that is told of every request, message and remark, or None.
        world: The simulated bodies. `world.now` is the world's time in seconds.
        senses: The part that answers sensor requests.
        items: The part that creates, pushes and destroys items.
        states: The states that are set.
        reflexes: The reflexes that exist.

    Raises:
        TaskFileError: The task cannot be loaded.

    Examples:
        >>> from pagiclient.protocol.codec import TEXT
        >>> game = Game(TEXT)
        >>> game.submit("addForce,J,0")
        AddForce(effector='J', amounts=(0.0,))
        >>> game.frame()
        ['J,1']
    """

    def __init__(
        self,
        codec: Codec,
        task: TaskSource | None = None,
        *,
        journal: Journal | None = None,
        read_file: FileReader = read_content,
        remark: Remark | None = None,
    ) -> None:
        """Start in the default scene, or in a task's. A broken task raises `TaskFileError`."""
        self._codec = codec
        self._is_json = codec.dialect == "json"
        self._constant_lines = {id(m): codec.render(m).strip() for m in CONSTANT_READINGS}
        self.setup = None if task is None else open_task(task)
        self._journal, self._read_content = journal, read_file
        self._log_remark = remark or Remarks()
        self.listener: Listener | None = None
        self._outbox: list[Message] = []
        # Each command comes with the time at which its reflex was defined, if it has one.
        self._queue: deque[tuple[c.Command, float | None]] = deque()
        try:
            self.reset()
        except ScriptError as error:
            raise TaskFileError(f"cannot load the task: {error}") from None

    def __repr__(self) -> str:
        x, y = self.world.guy.torso.body.position
        return (
            f"<Game in the {self._codec.dialect} dialect at {self.world.now:.2f} s, "
            f"with PAGI guy at ({x:.2f}, {y:.2f})>"
        )

    def reset(self) -> None:
        """Go back to the starting scene, and forget the requests that are waiting."""
        self._outbox.clear()
        self._queue.clear()
        self._queued_bytes = 0
        self.reset_world()
        if self._journal:
            self._journal.restart()

    def reset_world(self) -> None:
        """Go back to the start, but still answer the requests that are waiting."""
        self._note(["reset"])
        self.world = world = WorldState(self._outbox.append, self._remark)
        self.senses = senses = Senses(world.guy, world.physics, self._is_json)
        self.items = items = Items(world, self._remark, self._read_file)
        self.states = States(lambda: world.now)
        self.reflexes = Reflexes(self.states, senses.aspect)
        self._handlers: dict[type[c.Command], Callable[[Any], Message | None]] = {
            c.Find: senses.find,
            c.AddForce: Effectors(world, senses, self._remark).run,
            c.CreateItem: items.create,
            c.PushItem: items.push,
            c.QueryItem: items.query,
            c.DestroyItem: items.destroy,
            c.DropItem: items.drop,
            c.Say: items.say,
            c.LoadTask: items.load_task,
            c.SetState: lambda command: self.states.set(command, world.now),
            c.ListStates: self.states.list,
            c.SetReflex: self._set_reflex,
            c.RemoveReflex: self.reflexes.remove,
            c.ListReflexes: self.reflexes.list,
            c.Print: lambda command: Done(command.verb),
            c.Malformed: lambda command: command.failure,
        }
        if self.setup:
            items.set_up(self.setup)
            world.advance(0)

    def submit(self, request: str) -> c.Command:
        """Queue one request for the next frame.

        Args:
            request: The request as it is written on the wire, without its newline.

        Returns:
            The command that the game read it as.
        """
        command = self._codec.parse(request if request.isascii() else to_ascii(request))
        if self._journal:
            self._journal.add(request.lstrip() if self._is_json else request)
        if self.listener:
            self.listener.request(request, command)
        if type(command) not in _WITHOUT_PITFALLS:
            for remark in silent_mistakes(command):
                self._remark(remark)
            if not self._is_json and self._is_badly_formatted(command):
                self._outbox.append(Failure(Reason.BAD_FORMAT))
                return command
        self._queued_bytes += len(request)
        self._enqueue(command, None)
        return command

    def frame(self, seconds: float = FRAME) -> list[str]:
        """Run one frame: test the reflexes, run the waiting commands, and let time pass.

        Args:
            seconds: How much of the world's time passes, up to 0.333 s.

        Returns:
            The lines that the world sends.
        """
        try:
            for reflex in self.reflexes.firing():
                self._outbox.append(ReflexFired(reflex.name))
                for action in reflex.actions:
                    self._enqueue(action, reflex.defined_at)
        except ScriptError as error:
            self._remark(f"{error}; this stalls PAGI World, which runs no command while it lasts")
        else:
            self.run_queue()
        self.world.advance(seconds := frame_length(seconds))
        self._note(seconds)  # after the files that it read
        return self.take_lines()

    def take_lines(self) -> list[str]:
        """Return the lines that are ready to be sent, and let no time pass."""
        render, written = self._codec.render, self._constant_lines.get
        lines = [written(id(message)) or render(message).strip() for message in self._outbox]
        if self.listener:
            for line, message in zip(lines, self._outbox, strict=True):
                self.listener.message(line, message)
        self._outbox.clear()
        return lines

    def type_text(self, text: str) -> None:
        """Type into the world's command box, as its operator can. Clients get an `OperatorText`.

        Args:
            text: What to type.
        """
        self._outbox.append(OperatorText(ascii_line(text)))

    def drop(self, name: str, x: float, y: float) -> None:
        """Add a stock item, as the world's operator can.

        Args:
            name: Its kind, such as "apple".
            x: The x of its centre, in world units.
            y: The y of its centre.

        Raises:
            ScriptError: The world has no room for more things.
        """
        self.world.drop(name, x, y)
        self._note(["drop", name, x, y])

    def things(self) -> list[Thing]:
        """Everything in the world, from back to front."""
        return self.world.things()

    def _note(self, entry: Entry) -> None:
        if self._journal:
            self._journal.add(entry)

    def _read_file(self, kind: FileKind, path: str) -> Content:
        content = self._read_content(kind, path)
        self._note([kind, path, content])
        return content

    def _remark(self, text: str) -> None:
        self._log_remark(text)
        if self.listener:
            self.listener.remark(text)

    def _is_badly_formatted(self, command: c.Command) -> bool:
        """The text build reads expressions and conditions on arrival, ahead of the queue."""
        try:
            if isinstance(command, c.Malformed):
                return command.failure.reason is Reason.BAD_FORMAT
            if isinstance(command, c.AddForce):
                for amount in command.amounts:
                    if isinstance(amount, str):
                        expressions.parse(amount, self._remark)
            elif isinstance(command, c.SetReflex):
                for condition in command.conditions:
                    parse_condition(condition)
                return any(map(self._is_badly_formatted, command.actions))
        except FormatError as error:
            self._remark(f"{command.verb} is badly formatted: {error}")
            return True
        return False

    def _enqueue(self, command: c.Command, defined_at: float | None) -> None:
        if len(self._queue) < MAX_QUEUE and self._queued_bytes < MAX_QUEUE_BYTES:
            self._queue.append((command, defined_at))
        else:
            self._remark("the simulator's queue is full, so further commands are dropped")

    def run_queue(self) -> None:
        """Run the waiting commands, as each frame does."""
        self._queued_bytes = 0
        glance: Glance = {}
        while self._queue:
            command, defined_at = self._queue.popleft()
            if type(command) is c.Ignored:
                if command.ends_frame:
                    return
                continue
            try:
                if type(command) is c.Sense:
                    reply: Message | None = self.senses.read(command, glance)
                else:
                    glance.clear()  # the command may move something
                    if defined_at is None:
                        reply = self._handlers[type(command)](command)
                    else:
                        reply = self._run_action(command, defined_at)
            except ScriptError as error:
                self._remark(f"{command.verb} failed: {error}")
                if error.after:
                    self._outbox.append(error.after)
                # Listing reflexes fails in JSON alone, which has its own word for it.
                verb = "getReflexes" if isinstance(command, c.ListReflexes) else command.verb
                reply = Failure(Reason.CRASHED, verb)
            if reply:
                self._outbox.append(reply)

    def _run_action(self, action: c.Command, defined_at: float) -> Message | None:
        """The JSON build only half reads a reflex's actions, so some cannot work."""
        match action:
            case c.SetState() if not self._is_json:
                return self.states.set(action, defined_at)
            case c.SetState(name):
                self.states.clear(name)
                raise ScriptError("in a JSON reflex it deletes the state and sets nothing")
            case c.AddForce(effector) if self._is_json and effector in _NEED_AN_AMOUNT:
                raise ScriptError("a JSON reflex can jump, grip and release, but not push or turn")
            case c.CreateItem() if self._is_json:
                raise ScriptError("a JSON reflex cannot create items")
            case c.Malformed(_, Failure(Reason.BAD_VALUE)) if self._is_json:
                return Failure(Reason.CRASHED, c.CreateItem.verb)
            case c.SetReflex() if self._is_json:
                return self.reflexes.set(action, defined_at, flaw="another JSON reflex set it")
        return self._handlers[type(action)](action)

    def _set_reflex(self, command: c.SetReflex) -> Done:
        flaw = "it has no name" if self._is_json and not command.name else ""
        return self.reflexes.set(command, self.world.now, flaw)
