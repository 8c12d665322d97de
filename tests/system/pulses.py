"""Counts the arm64 binary's step pulses on QEMU's Raspberry Pi 3. Run it with `make pulse-test`.

QEMU logs each write to the GPIO registers. A plan's steps are made one by one with `cubebot jog`, and
the pulses of each must be those that follow from the step's turn and the robot's gearing.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

# STEP and DIR of each joint. One more pin is set before each step, to divide the log.
PINS = {"turntable": (5, 6), "gripper": (13, 19), "flipper": (20, 21)}
ENABLE_PIN, DIVIDER_PIN = 22, 26
STEPS_PER_DEGREE = 10
SET_REGISTER, CLEAR_REGISTER = 0x3F20001C, 0x3F200028
SCRAMBLE = "R U2 F' L"
# QEMU's Pi neither powers off nor resets, so it is ended when its console shows this.
LAST_LINE = "all-steps-made"

CONFIG = "[solver]\nmemory_mb = 8\n" + "".join(
    f'[motors.{joint}]\ndriver = "gpio"\nchip = "drv8825"\nstep_pin = {step}\ndir_pin = {direction}\n'
    f"enable_pin = {ENABLE_PIN}\nsteps_per_degree = {STEPS_PER_DEGREE}\n"
    for joint, (step, direction) in PINS.items()
)

# The turntable's degrees for each turn that a step makes.
TURNTABLE_DEG = {"y": 90, "y'": -90, "y2": 180, "D'": 90, "D": -90, "D2": 180}
# Pulses by joint and direction.
Pulses = Counter[tuple[str, int]]


def planned_pulses(turn: str, half_turn_way: int) -> Pulses:
    strokes = {"x": {"flipper": 90}, "D": {"gripper": 45}, "y": {}}[turn[0]]
    degrees = {(joint, way): stroke for joint, stroke in strokes.items() for way in (1, -1)}
    if angle := TURNTABLE_DEG.get(turn):
        degrees["turntable", half_turn_way if angle == 180 else angle // 90] = abs(angle)
    return Counter({key: value * STEPS_PER_DEGREE for key, value in degrees.items()})


def counted_pulses(log: Iterable[str]) -> tuple[list[Pulses], int]:
    """The pulses that enabled drivers got after each divider, and the pins' last levels."""
    steps: list[Pulses] = []
    levels = 0
    for line in log:
        write = re.search(r"addr (0x\w+) value (0x\w+) .*'bcm2835_gpio'", line)
        register, mask = (int(write[1], 16), int(write[2], 16)) if write else (0, 0)
        if register == CLEAR_REGISTER:
            levels &= ~mask
        elif register == SET_REGISTER:
            if mask == 1 << DIVIDER_PIN:
                steps.append(Counter())
            for joint, (step, direction) in PINS.items():
                if (mask & ~levels) >> step & 1 and not levels >> ENABLE_PIN & 1:
                    steps[-1][joint, 1 if levels >> direction & 1 else -1] += 1
            levels |= mask
    return steps, levels


def plan(binary: Path, config: Path) -> list[dict[str, str]]:
    def ask(*arguments: str | Path) -> bytes:
        return subprocess.check_output(["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", binary, "--json", *arguments])

    cube = json.loads(ask("apply", SCRAMBLE))["cube"]
    steps: list[dict[str, str]] = json.loads(ask("plan", cube, "--config", config))["steps"]
    return steps


def boot(image: Path, root: Path, commands: list[str]) -> Path:
    """Runs the commands on the Pi, and gives the log of its register writes."""
    mounts = ["mount -t devtmpfs dev /dev", "mount -t proc proc /proc", "mount -t sysfs sys /sys", "ip link set lo up"]
    script = [
        "#!/bin/busybox sh",
        "/bin/busybox --install -s /bin",
        *mounts,
        *commands,
        f"echo {LAST_LINE}",
        "sleep 60",
    ]
    (root / "init").write_text("\n".join(script) + "\n")
    (root / "init").chmod(0o755)
    initrd, log = root.with_name("initrd"), root.with_name("writes")
    initrd.write_bytes(subprocess.check_output("find . | cpio --quiet -o -H newc", shell=True, cwd=root))
    # Debian's kernel has no /dev/gpiomem, so rppal goes through /dev/mem.
    kernel = ["-kernel", image / "vmlinuz", "-append", "console=ttyAMA0 quiet iomem=relaxed"]
    machine = ["-M", "raspi3b", "-dtb", image / "pi.dtb", "-initrd", initrd, "-display", "none"]
    logging = ["-serial", "stdio", "-trace", "memory_region_ops_write", "-D", log]
    command = ["timeout", "600", "qemu-system-aarch64", *map(str, [*kernel, *machine, *logging])]
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as qemu:
        console = "".join(takewhile(lambda line: LAST_LINE not in line, qemu.stdout or []))
        qemu.terminate()
    if "JOG-FAILED" in console or qemu.returncode == 124:
        sys.exit(f"{console}\nthe Pi did not make every step")
    return log


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path, help="the folder that `build-guests pi` filled")
    parser.add_argument("binary", type=Path, help="cubebot for arm64")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        root = Path(shutil.copytree(args.image / "ram", Path(folder) / "root"))
        shutil.copy(args.binary, root / "bin/cubebot")
        (root / "robot.toml").write_text(CONFIG)
        steps = plan(args.binary, root / "robot.toml")
        divider = f"devmem {SET_REGISTER:#x} 32 {1 << DIVIDER_PIN:#x}"
        commands = [
            f'{divider}; cubebot jog "{step["turn"]}" --config /robot.toml || echo JOG-FAILED' for step in steps
        ]
        with boot(args.image, root, commands).open() as log:
            counts, levels = counted_pulses(log)
    # A half turn may go either way.
    right = [
        counted in [planned_pulses(step["turn"], way) for way in (1, -1)]
        for step, counted in zip(steps, counts, strict=True)
    ]
    for step, holds, counted in zip(steps, right, counts, strict=True):
        pulses = ", ".join(f"{joint} {way * count:+}" for (joint, way), count in sorted(counted.items()))
        print(f"{'ok  ' if holds else 'FAIL'} {step['name']:9} {step['turn']:3} {pulses}")
    if not steps or not all(right) or not levels >> ENABLE_PIN & 1:
        sys.exit("the pulses differ from the plan, or the drivers were left on")
    print(f"Pulse test: {sum(count.total() for count in counts)} pulses in {len(steps)} steps, all as planned")


if __name__ == "__main__":
    main()
