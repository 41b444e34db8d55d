"""The exact words of the world's errors and acknowledgements, for reading and for writing."""

import re
from collections.abc import Mapping

from pagiclient.protocol.messages import Done, Failure, Reason

_Template = tuple[str | None, str]  # the verb that the words imply, and the words
_BAD_VALUE = "ERROR: Error parsing one or more values in command: {detail}"

_ACKNOWLEDGEMENTS = {
    "print": "print,OK",
    "setState": "stateUpdated,{subject}",
    "setReflex": "reflexUpdated,{subject}",
    "removeReflex": "removedReflex,{subject},OK",
    **{
        verb: verb + ",{subject},OK"
        for verb in ("say", "dropItem", "createItem", "addForceToItem", "destroyItem", "loadTask")
    },
}

_BOTH_DIALECTS: dict[Reason, _Template] = {
    Reason.REPLAY_MISS: (None, "ERR,replayMiss,{detail}"),
    Reason.NO_ITEM: (None, "{verb},{subject},ERR:Item_Name_Not_Found"),
    Reason.ITEM_DELETED: ("getInfoAboutItem", "getInfoAboutItem,{subject},ERR:Object_Deleted"),
    Reason.ALREADY_DELETED: ("destroyItem", "destroyItem,{subject},WARNING:Object_Already_Deleted"),
    Reason.NO_SPEAKER: ("say", "say,{subject},ERR:Speaker_Name_Not_Found"),
    Reason.NO_IMAGE: ("createItem", "createItem,{subject},FAILED,fileNotFound"),
    Reason.NO_KIND: ("dropItem", "dropItem,{subject},FAILED:obj_not_found"),
    Reason.NO_REFLEX: ("removeReflex", "removedReflexFAILED{subject},FAILED"),
    Reason.LOAD_FAILED: ("loadTask", "loadTask,{subject},ERR,{detail}"),
    Reason.CRASHED: (None, "ERR: While processing message of type {verb} (see log)"),
    Reason.BAD_FORMAT: (None, "ERR,formattingError"),
}
_TEXT_ONLY: dict[Reason, _Template] = {
    Reason.NO_SENSOR: ("sensorRequest", "sensorRequest,UNRECOGNIZED_SENSOR_ERROR:{subject}"),
    Reason.NO_MAP: ("sensorRequest", "sensorRequest,UNRECOGNIZED_SENSOR_ERROR:{subject}"),
    Reason.OUT_OF_RANGE: ("sensorRequest", "sensorRequest,{subject},ERR:IndexOutOfRange"),
    Reason.BAD_VALUE: (None, "UnrecognizedCommandError:" + _BAD_VALUE),
    Reason.UNKNOWN_COMMAND: (
        None,
        'UnrecognizedCommandError:ERR: Unrecognized Command. Received string:"{detail}"',
    ),
}
_JSON_ONLY: dict[Reason, _Template] = {
    Reason.NO_SENSOR: ("sensorRequest", "In SensorRequest, ERR:Unrecognized_Sensor_Error"),
    Reason.NO_MAP: ("sensorRequest", "sensorRequest error: UNRECOGNIZED_SENSOR_ERROR"),
    Reason.OUT_OF_RANGE: ("sensorRequest", "In SensorRequest {detail}, ERR:IndexOutOfRange"),
    Reason.BAD_VALUE: (None, "UnrecognizedCommandError" + _BAD_VALUE),
    Reason.UNKNOWN_COMMAND: (None, "UnrecognizedCommandError{detail}"),
}


def _pattern(words: str) -> re.Pattern[str]:
    fields = {"verb": "[^,]*", "subject": ".*?", "detail": ".*"}
    pattern = re.sub(r"\\{(\w+)\\}", lambda m: f"(?P<{m[1]}>{fields[m[1]]})", re.escape(words))
    return re.compile(pattern, re.DOTALL)


class FailureWording:
    def __init__(self, templates: Mapping[Reason, _Template]) -> None:
        self._templates = templates
        self._patterns = [(r, verb, _pattern(words)) for r, (verb, words) in templates.items()]

    def write(self, failure: Failure) -> str:
        words = self._templates[failure.reason][1]
        return words.format(verb=failure.verb, subject=failure.subject, detail=failure.detail)

    def read(self, line: str) -> Failure | None:
        for reason, verb, pattern in self._patterns:
            if match := pattern.fullmatch(line):
                said = match.groupdict().get
                return Failure(reason, said("verb", verb), said("subject"), said("detail", ""))
        return None


TEXT_FAILURES = FailureWording(_BOTH_DIALECTS | _TEXT_ONLY)
JSON_FAILURES = FailureWording(_BOTH_DIALECTS | _JSON_ONLY)

_BY_FIRST_FIELD = {
    words.partition(",")[0]: (verb, _pattern(words)) for verb, words in _ACKNOWLEDGEMENTS.items()
}
ACKNOWLEDGING_FIELDS = frozenset(_BY_FIRST_FIELD)


def write_done(done: Done) -> str:
    return _ACKNOWLEDGEMENTS[done.verb].replace("{subject}", done.subject)


def read_done(first_field: str, line: str) -> Done | None:
    verb, pattern = _BY_FIRST_FIELD[first_field]
    match = pattern.fullmatch(line)
    return Done(verb, *match.groups()) if match else None
