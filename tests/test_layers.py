"""Each rule of build-aux/check_tree.py fails on a tree that breaks it, and on no other."""
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECK = Path(__file__).resolve().parent.parent / "build-aux/check_tree.py"
SOUND = {
    "base/a.h": "",
    "import/callgrind/a.h": '#include "base/a.h"',
    "import/callgrind/a.c": '#include "import/callgrind/a.h"',
    "import/quern-formats.c": '#include "import/callgrind/a.h"',
    "model/a.h": "/* No _(word) here. */ int n = profile->n_nodes + part->n_calls;",
    "present/a.h": 'f(costs->calls, graph->nodes, part->header, profile->n_parts, "part->runs");',
    "gtk/views/a.h": '#include "model/a.h"\n#include <gtk/gtk.h>',
    "tui/a.h": '#include "present/a.h"',
    "cli/a.h": '#include "tui/a.h"',
}


class Layers(unittest.TestCase):
    def check(self, planted, listed=""):
        with tempfile.TemporaryDirectory() as root:
            files = {f"src/{name}": text for name, text in (SOUND | planted).items()}
            for name, text in (files | {"po/POTFILES": listed}).items():
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
                Path(root, name).write_text(text)
            run = subprocess.run([sys.executable, CHECK, root], capture_output=True, text=True)
        self.assertEqual(run.returncode, 1 if run.stderr else 0)
        return run.stderr.splitlines()

    def assert_fault(self, planted, words, listed=""):
        faults = self.check(planted, listed)
        self.assertEqual(len(faults), 1, (planted, faults))
        self.assertIn(words, faults[0])

    def test_a_sound_tree_passes(self):
        self.assertEqual(self.check({}), [])

    def test_order(self):
        for name in ['"model/a.h"', '"../../model/a.h"', "<model/a.h>"]:
            self.assert_fault({"io/deep/b.c": f"#include {name}"}, "io/ may not include model/a.h")
        self.assert_fault({"other/b.c": ""}, "no known layer")

    def test_front_ends(self):
        for path, other in [
            ("gtk/app/b.c", "tui/a.h"),
            ("gtk/app/b.c", "cli/a.h"),
            ("tui/b.c", "gtk/views/a.h"),
            ("cli/b.c", "gtk/views/a.h"),
            ("tui/b.c", "cli/a.h"),
        ]:
            self.assert_fault({path: f'#include "{other}"'}, f"may not include {other}")
        self.assert_fault({"session/b.c": "#include <adwaita.h>"}, "only gtk/")

    def test_circles(self):
        planted = {"gtk/views/a.c": '#include "b.h"', "gtk/views/b.h": "", "gtk/views/c.h": ""}
        planted["gtk/views/b.c"] = '#include "gtk/views/c.h"'
        self.assertEqual(self.check(planted), [])
        self.assert_fault(planted | {"gtk/views/c.c": '#include "gtk/views/a.h"'}, "circle")

    def test_gettext_in_the_model(self):
        for code in ['_("a")', "N_(a)", "C_(a, b)", "ngettext(a, b, n)", "#include <libintl.h>"]:
            self.assert_fault({"model/deep/b.c": code}, "gettext", "src/model/deep/b.c")

    def test_formats(self):
        for path in ["import/loader.c", "import/perf/b.c", "cli/b.c"]:
            self.assert_fault({path: '#include "import/callgrind/a.h"'}, "only import/callgrind/")

    def test_raw_data(self):
        for code in [
            "costs->profile->nodes[0]",
            "get_profile(self)->n_nodes",
            "other->variants[0]",
            "const QuernProfile *old; old->nodes",
            "g_autoptr(QuernProfile) old; old->nodes",
            "part->n_blocks",
            "profile->parts[i]->calls",
            "const QuernPart *first; first->runs",
            "part->self_costs",
            "quern_site_run_unpack(run)",
        ]:
            self.assert_fault({"gtk/views/b.c": code}, "raw data")

    def test_list_of_texts(self):
        self.assert_fault({"cli/b.c": '_("a")'}, "not in po/POTFILES")
        self.assert_fault({}, "there is no src/gone.c", "src/gone.c")


if __name__ == "__main__":
    unittest.main()
