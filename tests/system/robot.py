"""The reference robot as a thing: three joints, a cube, and the view from above.

It shares no code with cubebot. It learns only where the motors are, and notes every collision.
"""

import random
import threading
from collections.abc import Callable

from PIL import Image, ImageDraw

# A sticker's centre in half cubies: x to the right, y up, z to the front.
Place = tuple[int, int, int]
Colour = tuple[int, int, int]

STEPS_PER_DEGREE = 10
SQUARE_DEG, CLEAR_DEG, HOLDING_DEG, TIPS_DEG = 3, 15, 40, 80
# Red and orange, white and yellow, green and blue: the faces at the two ends of each axis.
COLOURS = [((190, 30, 45), (245, 125, 30)), ((230, 230, 225), (225, 210, 50)), ((30, 160, 75), (25, 75, 185))]


def clockwise_from_above(place: Place) -> Place:
    x, y, z = place
    return -z, y, x


def front_to_bottom(place: Place) -> Place:
    x, y, z = place
    return x, -z, y


def solved_stickers() -> dict[Place, Colour]:
    stickers = {}
    for u in (-2, 0, 2):
        for v in (-2, 0, 2):
            for end, side in enumerate((3, -3)):
                for axis, place in enumerate([(side, u, v), (u, side, v), (u, v, side)]):
                    stickers[place] = COLOURS[axis][end]
    return stickers


class Robot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.stickers = solved_stickers()
        self.turntable = self.gripper = self.flipper = 0.0
        self.tipped = False
        self.twists = self.pulses = 0
        self.collisions: set[str] = set()

    def _turn(self, rotation: Callable[[Place], Place], quarters: int, bottom_only: bool = False) -> None:
        for _ in range(quarters % 4):
            self.stickers = {
                rotation(place) if place[1] < 0 or not bottom_only else place: colour
                for place, colour in self.stickers.items()
            }

    def _is_square(self) -> bool:
        return abs((self.turntable + 45) % 90 - 45) <= SQUARE_DEG

    def insert_scrambled(self, rng: random.Random) -> None:
        with self.lock:
            self.stickers, self.twists = solved_stickers(), 0
            for _ in range(200):
                self._turn(clockwise_from_above, rng.randrange(4))
                self._turn(front_to_bottom, rng.randrange(4))
                self._turn(clockwise_from_above, rng.randrange(1, 4), bottom_only=True)

    def put_at_rest(self) -> None:
        """What a person does after a fault."""
        with self.lock:
            self.turntable = self.gripper = self.flipper = 0.0
            self.tipped = False

    def is_at_rest(self) -> bool:
        return self._is_square() and abs(self.gripper) < 1 and abs(self.flipper) < 1

    def has_a_joint_forward(self) -> bool:
        """Which way the one joint stands that the first checks have moved."""
        return (self.turntable + 45) % 90 - 45 + self.gripper + self.flipper > 0

    def is_solved(self) -> bool:
        def face(place: Place) -> tuple[int, ...]:
            return tuple(side if abs(side) == 3 else 0 for side in place)

        with self.lock:
            return len({(face(place), colour) for place, colour in self.stickers.items()}) == 6

    def step(self, pulses: list[int]) -> None:
        """Moves X, Y and Z by so many pulses, which must be a degree at most."""
        with self.lock:
            quarter = round(self.turntable / 90)
            self.pulses += sum(map(abs, pulses))
            self.turntable += pulses[0] / STEPS_PER_DEGREE
            self.gripper += pulses[1] / STEPS_PER_DEGREE
            self.flipper += pulses[2] / STEPS_PER_DEGREE
            holding = self.gripper >= HOLDING_DEG
            if quarters := round(self.turntable / 90) - quarter:
                self._turn(clockwise_from_above, quarters, bottom_only=holding)
                self.twists += holding
            if self.flipper >= TIPS_DEG and not self.tipped:
                self._turn(front_to_bottom, 1)
            self.tipped = self.flipper >= TIPS_DEG or (self.tipped and self.flipper > CLEAR_DEG)
            shutting, flipping, square = self.gripper > CLEAR_DEG, self.flipper > CLEAR_DEG, self._is_square()
            rules = {
                "the flipper met the gripper": flipping and shutting,
                "the flipper met a cube that was not square": flipping and not square,
                "the gripper met a cube that was not square": shutting and not holding and not square,
                "an arm left its travel": not (-2 <= self.gripper <= 50 and -2 <= self.flipper <= 100),
            }
            self.collisions.update(what for what, broken in rules.items() if broken)

    def view(self, width: int, height: int) -> Image.Image:
        """The top face with the back at the top, or a grey shape while anything is in the way."""
        picture = Image.new("RGB", (width, height), (95, 85, 75))
        draw = ImageDraw.Draw(picture)

        def square(x: float, z: float, half: float, colour: Colour) -> None:
            unit = width / 15
            left, top = 0.54 * width + (x - half) * unit, 0.47 * height + (z - half) * unit
            draw.rounded_rectangle((left, top, left + 2 * half * unit, top + 2 * half * unit), unit / 5, colour)

        with self.lock:
            square(0, 0, 3.1, (15, 15, 15))
            if not self._is_square() or max(self.gripper, self.flipper) > CLEAR_DEG:
                square(0, 0, 3.5, (70, 70, 70))
            else:
                for (x, y, z), colour in self.stickers.items():
                    if y == 3:
                        square(x, z, 0.85, colour)
        return picture
