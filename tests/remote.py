"""The far end that with-sshd has set up."""
import os
import random
import shutil
import subprocess
from pathlib import Path

SSHD = Path(os.environ["QUERN_SSHD"])
FAR = SSHD / "home"
PORT = (SSHD / "sshd_config").read_text().split()[1].split(":")[1]
N_FUNCTIONS = 60000


def reset():
    for entry in FAR.iterdir():
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    for name in "log", "link", "prelude", "new-hosts":
        (SSHD / name).write_text("")


def install(script):
    """Makes this the quern-cli of the far end, where a user would put it. None removes it."""
    program = FAR / ".local/bin/quern-cli"
    program.parent.mkdir(parents=True, exist_ok=True)
    program.unlink(missing_ok=True)
    (FAR / ".tasks").touch()
    (SSHD / "prelude").write_text(f"export HOME={FAR} G_DEBUG=fatal-warnings\n")
    if script:
        program.write_text(f'#!/bin/sh\necho "$3" >>{FAR}/.tasks\n{script}\n')
        program.chmod(0o755)


def count_tasks(task):
    return (FAR / ".tasks").read_text().split().count(task)


def logins():
    return len((SSHD / "log").read_text().splitlines())


def set_link(rule):
    (SSHD / "link.new").write_text(rule)
    (SSHD / "link.new").replace(SSHD / "link")


def write_large_profile(name="large.out"):
    """About 2 MB that compress to half."""
    names = random.Random(1)
    blocks = (f"fn=f{names.getrandbits(96):x}\n1 1\n" for _ in range(N_FUNCTIONS))
    (FAR / name).write_text("events: Ir\n" + "".join(blocks))


def mount(test, host):
    """The far home over SSHFS, until the test ends."""
    place = test.folder / "mount"
    place.mkdir()
    process = subprocess.Popen(["sshfs", "-f", f"{host}:{FAR}", place], stderr=subprocess.PIPE)
    while not os.path.ismount(place):
        if process.poll() is not None:
            test.skipTest(f"FUSE is not allowed here: {process.stderr.read().decode()}")
    test.addCleanup(process.communicate)
    test.addCleanup(process.terminate)
    test.addCleanup(set_link, "")
    return place
