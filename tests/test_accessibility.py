"""The window as a screen reader gets it, through AT-SPI on a bus of the test's own."""
import os
import subprocess
import unittest

import pyatspi
from desktop import DesktopTest
from gi.repository import GLib
from support import TESTS


def walk(node):
    yield node
    for child in node:
        if child is not None:
            yield from walk(child)


def act(node, name):
    actions = node.queryAction()
    names = [actions.getName(i) for i in range(actions.nActions)]
    assert actions.doAction(names.index(name))


class Accessibility(DesktopTest):
    def setUp(self):
        super().setUp()
        environment = {**os.environ, **self.env}
        environment["DBUS_SESSION_BUS_ADDRESS"] = os.environ["DBUS_SESSION_BUS_ADDRESS"]
        environment["G_DEBUG"] = "fatal-warnings"
        del environment["GTK_A11Y"]
        self.desktop = pyatspi.Registry.getDesktop(0)
        self.write("shop.c", "line\n" * 60)
        profile = self.write("shop.out", (TESTS / "profiles/shared-helper.out").read_text())
        process = subprocess.Popen([os.environ["QUERN"], "--no-mine", profile], env=environment)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.wait_for_title("shop.out .* Quern$")

    def find(self, name, role=None, within=None):
        def look():
            while GLib.MainContext.default().iteration(False):
                pass
            root = within or self.desktop
            root.clearCache()
            try:
                return [
                    node
                    for node in walk(root)
                    if node.name.startswith(name) and role in (None, node.getRoleName())
                ]
            except GLib.Error:  # a widget went away meanwhile
                return []

        return self.wait_for(look, name)[0]

    def test_tables_pictures_and_code(self):
        functions = self.find("Functions")
        cell = self.find("load", "label", functions)
        self.assertEqual(cell.description, "Function")
        self.assertEqual(self.find("70.0% 700", "label", functions).description, "Inclusive")
        act(cell, "row.select")
        self.find("70.0% inclusive (700)", "label")
        act(self.find("copy", "label", self.find("Callees", "tree table")), "row.open")
        self.find("copy", "label", self.find("Copy the Whole Name").parent)

        act(self.find("Back", "push button"), "click")
        act(self.find("Flame Graph", "page tab"), "click")
        shape = self.find("copy\n", "push button")
        self.assertIn("%", shape.name)
        self.assertGreater(shape.queryComponent().getExtents(pyatspi.WINDOW_COORDS).width, 100)
        act(shape, "shape.select")
        self.find("copy", "label", self.find("Copy the Whole Name").parent)
        source = self.find("Source", "text")
        self.wait_for(lambda: source.clearCache() or "instructions" in source.description, "a cost")

        # GTK calls a widget that has no name by its type.
        controls = ("push button", "check box", "page tab", "entry", "text", "tree table")
        nameless = [
            f"{node.name} in {node.parent.name}"
            for node in walk(self.find("QuernPaneArea").parent)
            if node.getRoleName() in controls and node.name.startswith(("Gtk", "Quern"))
        ]
        self.assertEqual(nameless, [])


if __name__ == "__main__":
    unittest.main()
