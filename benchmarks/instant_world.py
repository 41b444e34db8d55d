"""A world that answers at once, with readings that keep changing: `python -m ... DIALECT`."""

import itertools
import random
import re
import socket
import sys

from pagiclient.protocol import messages as m
from pagiclient.protocol import sensors
from pagiclient.protocol.codec import CODECS

_SUBJECT = re.compile(r'(?:^\w+,|"stringContent":")([^"\n]*)', re.MULTILINE)


def reading(code: str, rng: random.Random) -> m.Message:
    if code in sensors.TOUCH:
        return m.Touch(code, rng.random() < 0.5, rng.uniform(-9, 9), (0, 0, 0, 0), 0, "wallBlock")
    if code == "A":
        return m.Angle(code, rng.uniform(0, 360))
    return m.Vector(code, rng.uniform(-9, 9), rng.uniform(-9, 9))


def main(dialect: str) -> None:
    render, rng = CODECS[dialect].render, random.Random(0)
    replies = {
        code: itertools.cycle([render(reading(code, rng)) for _ in range(2000)])
        for code in (*sensors.POSE, *sensors.TOUCH)
    }

    def answer(subject: str) -> str:
        if subject in replies:
            return next(replies[subject])
        return render(m.Failure(m.Reason.NO_ITEM, "getInfoAboutItem", subject))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        print(f"listening on 127.0.0.1:{listener.getsockname()[1]}", flush=True)
        while True:
            with listener.accept()[0] as client:
                while data := client.recv(2**16):  # each batch is small enough to come whole
                    lines = map(answer, _SUBJECT.findall(data.decode()))
                    client.sendall("\n".join([*lines, ""]).encode())


if __name__ == "__main__":
    main(sys.argv[1])
