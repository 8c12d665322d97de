"""A GRBL 1.1 board on factory settings, at the far end of QEMU's USB serial port.

It knows the commands that a turntable robot needs and refuses the rest. Moves have no ramps.
QEMU shows the guest the USB device for as long as the socket is connected.
"""

import contextlib
import math
import re
import select
import socket
import threading
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path

from robot import STEPS_PER_DEGREE, Robot

AXES = "XYZ"
FACTORY_SETTINGS = {1: 25.0, 3: 0.0, 10: 1.0, 13: 0.0, 20: 0.0, 21: 0.0, 22: 0.0} | {
    base + axis: value for base, value in ((100, 250.0), (110, 500.0), (120, 10.0)) for axis in range(3)
}


class Board:
    def __init__(self, path: Path, robot: Robot) -> None:
        self.path, self.robot = path, robot
        self.settings = dict(FACTORY_SETTINGS)
        self.steps = [0, 0, 0]
        self.plugged = False
        self._reset()

    def plug(self) -> None:
        self.wire = socket.socket(socket.AF_UNIX)
        self.wire.connect(str(self.path))
        self.steps, self.plugged = [0, 0, 0], True
        self._reset()
        self.thread = threading.Thread(target=self._serve, daemon=True)
        self.thread.start()

    def unplug(self) -> None:
        """The board loses its power too, and with it the moves in its queue."""
        self.plugged = False
        self.thread.join()

    def _reset(self) -> None:
        self.line = ""
        self.lines: deque[str] = deque()
        self.work: Iterator[float] | None = None
        self.held = self.asleep = False
        self.due = 0.0

    def _say(self, text: str) -> None:
        self.wire.sendall(text.encode() + b"\r\n")

    def _serve(self) -> None:
        with self.wire, contextlib.suppress(ConnectionError):
            while self.plugged:
                if select.select([self.wire], [], [], 0.004)[0]:
                    received = self.wire.recv(256)
                    if not received:
                        return
                    for character in received.decode("latin-1"):
                        self._receive(character)
                self._advance()

    def _receive(self, character: str) -> None:
        match character:
            case "?":
                state = "Sleep" if self.asleep else "Hold:0" if self.held else "Run" if self.work else "Idle"
                position = ",".join(f"{steps / self.settings[100 + axis]:.3f}" for axis, steps in enumerate(self.steps))
                self._say(f"<{state}|MPos:{position}|FS:0,0>")
            case "!" | "~":
                self.held, self.due = character == "!", time.monotonic()
            case "\x18":
                self._reset()
                self._say("\r\nGrbl 1.1h ['$' for help]")
            case "\n":
                self.lines.append(self.line.replace(" ", ""))
                self.line = ""
            case _:
                self.line += character

    def _advance(self) -> None:
        now = time.monotonic()
        while not (self.held or self.asleep) and self.due <= now and (self.work or self.lines):
            if self.work is None:
                self.work, self.due = self._execute(self.lines.popleft()), now
            seconds = next(self.work, None)
            if seconds is None:
                self.work = None
            else:
                self.due += seconds

    def _execute(self, line: str) -> Iterator[float]:
        """Does one line, and yields each time that it must wait, in seconds."""
        if move := re.fullmatch(r"G53G1((?:[XYZ]-?[\d.]+)+)F([\d.]+)", line):
            # As in GRBL, this `ok` comes before the motion.
            self._say("ok")
            targets = {AXES.index(axis): float(value) for axis, value in re.findall(r"([XYZ])([-\d.]+)", move[1])}
            yield from self._move(targets, float(move[2]))
            return
        if dwell := re.fullmatch(r"G4P([\d.]+)", line):
            yield float(dwell[1])
        elif setting := re.fullmatch(r"\$(\d+)=([\d.]+)", line):
            self.settings[int(setting[1])] = float(setting[2])
        elif line == "$$":
            self._say("\r\n".join(f"${number}={value:.3f}" for number, value in self.settings.items()))
        elif line == "$N":
            self._say("$N0=\r\n$N1=")
        elif line == "$SLP":
            self.asleep = True
        elif line not in ("", "$X"):
            self._say("error:20")
            return
        self._say("ok")

    def _move(self, targets: dict[int, float], units_per_minute: float) -> Iterator[float]:
        start, way = list(self.steps), [0, 0, 0]
        for axis, target in targets.items():
            way[axis] = round(target * self.settings[100 + axis]) - start[axis]
        units = math.hypot(*(steps / self.settings[100 + axis] for axis, steps in enumerate(way)))
        parts = math.ceil(max(map(abs, way)) / STEPS_PER_DEGREE)
        for part in range(1, parts + 1):
            steps = [begin + round(length * part / parts) for begin, length in zip(start, way, strict=True)]
            self.robot.step([new - old for new, old in zip(steps, self.steps, strict=True)])
            self.steps = steps
            yield 60 * units / units_per_minute / parts
