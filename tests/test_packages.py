"""What the .deb packages hold, with no checkout behind them. build-aux/test-packages runs this."""
import os
import shutil
import subprocess
import unittest
from pathlib import Path

from desktop import DesktopTest, xdotool
from support import CLI, SQLITE, TESTS

DEBS = Path(os.environ["QUERN_DEBS"])
USR = Path(CLI).parent.parent
SHARE = USR / "share"


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


def unpack(name):
    (package,) = DEBS.glob(name + "_*.deb")
    run("dpkg-deb", "--extract", package, USR.parent)
    return run("dpkg-deb", "--field", package, "Depends")


class PackageTest(DesktopTest):
    def setUp(self):
        super().setUp()
        shutil.rmtree(USR, ignore_errors=True)
        self.cli_depends = unpack("quern-cli")

    def quit(self, title):
        """The process is no child of this one, and writes its files after its window has gone."""
        (pid,) = xdotool("getwindowpid", self.wait_for_title(title))
        self.close(title)
        self.wait_for(lambda: not os.path.exists(f"/proc/{pid}/exe"), f"the end of process {pid}")

    def test_the_terminal_package_works_alone(self):
        self.assertNotRegex(self.cli_depends, "gtk|adwaita")
        self.assertFalse((USR / "bin/quern").exists())
        self.assertIn("sqlite3VdbeExec", self.cli("top", SQLITE).stdout)
        self.cli("export", SQLITE, "--view", "graph", "--output", "graph.svg")
        self.assertTrue((SHARE / "locale/de/LC_MESSAGES/quern.mo").exists())
        (completion,) = SHARE.glob("zsh/*/_quern-cli")
        searched = run("zsh", "-fc", "print -l $fpath").splitlines()
        self.assertIn(f"/usr/share/zsh/{completion.parent.name}", searched)

    def test_desktop_files_are_valid(self):
        unpack("quern")
        self.assertEqual(run("desktop-file-validate", *SHARE.glob("applications/*")), "")
        run("appstreamcli", "validate", "--no-net", *SHARE.glob("metainfo/*"))
        run("glib-compile-schemas", "--strict", SHARE / "glib-2.0/schemas")
        for icon in "scalable/apps/org.quern.Quern", "symbolic/apps/org.quern.Quern-symbolic":
            run("rsvg-convert", SHARE / f"icons/hicolor/{icon}.svg", "-o", self.folder / "icon.png")
        self.assertEqual(len(list(SHARE.glob("man/man1/quern*.1.gz"))), 2)
        example = SHARE / "quern/example/callgrind.out.wordcount"
        self.assertIn("while (*a", self.cli("annotate", example).stdout)

    def test_the_flatpak_manifest_is_understood(self):
        manifest = TESTS.parent / "build-aux/org.quern.Quern.json"
        command = ["flatpak-builder", "--show-manifest", manifest]
        result = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        self.assertIn('"command" : "quern"', result.stdout)

    def test_opening_from_the_desktop(self):
        unpack("quern")
        run("update-mime-database", SHARE / "mime")
        run("update-desktop-database", SHARE / "applications")
        self.env.update(XDG_DATA_DIRS=f"{SHARE}:/usr/share", PATH=f"{USR}/bin:{os.environ['PATH']}")
        self.write(
            ".config/mimeapps.list",
            "[Removed Associations]\napplication/x-kcachegrind=org.kde.kcachegrind.desktop;\n",
        )
        names = [
            f"{tool}grind.out.{pid}" for tool in ("call", "cache") for pid in (7, 123, 602, 669)
        ]
        for name in *names, "a.callgrind", "no name":
            path = self.write(name, SQLITE.read_bytes())
            kind = run("gio", "info", "-a", "standard::content-type", path, env=self.env)
            self.assertIn("application/x-kcachegrind", kind)
        for name in "perf.out.123", "a.pprof", "a.pb.gz", "a.prof", "a.cpuprofile", "a.folded":
            path = self.write(name, "a;b 1\n")
            kind = run("gio", "info", "-a", "standard::content-type", path, env=self.env)
            self.assertIn("application/x-quern-stacks", kind)
        for name in "callgrind.out.123", "no name", "a.folded":
            subprocess.run(["gio", "open", self.folder / name], env=self.env, check=True)
            self.wait_for_title(f"^{name} .* Quern$")
        for name in "no name", "callgrind.out.123":
            self.quit(f"^{name} .* Quern$")
        self.assertTrue((self.folder / ".local/share/recently-used.xbel").exists())


if __name__ == "__main__":
    unittest.main()
