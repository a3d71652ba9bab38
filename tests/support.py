"""Running quern-cli as a user or a script would."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

CLI = os.environ["QUERN_CLI"]
SANITIZED = bool(os.environ.get("QUERN_SANITIZED"))
TESTS = Path(__file__).resolve().parent
PROFILES = TESTS / "profiles"
PROGRAMS = TESTS / "programs"
SQLITE = PROFILES / "callgrind319-sqlite.out"


def by_name(document, key="functions"):
    return {row["name"]: row for row in document[key]}


class CliTest(unittest.TestCase):
    """Each test has a folder of its own, which is also its home."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.env = {
            **os.environ,
            "HOME": folder.name,
            "XDG_CONFIG_HOME": folder.name + "/.config",
            "DEBUGINFOD_URLS": "",
            "G_DEBUG": "fatal-warnings",
        }

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def cli(self, *arguments, status=0, **options):
        run = subprocess.run(
            [CLI, *arguments],
            capture_output=True,
            cwd=self.folder,
            env=self.env,
            timeout=120,
            **options
        )
        run.stdout, run.stderr = run.stdout.decode(), run.stderr.decode()
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def json(self, *arguments, **options):
        return json.loads(self.cli(*arguments, "--format", "json", **options).stdout)

    def top(self, *arguments, **options):
        return self.json("top", "--limit", "0", *arguments, **options)

    def refusal(self, *arguments, status=1, **options):
        run = self.cli(*arguments, status=status, **options)
        self.assertEqual(run.stdout, "")
        return run.stderr
