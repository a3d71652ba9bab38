"""export --output FILE.html, in a real browser."""
import unittest

from chromium import Browser
from support import SQLITE, CliTest

MARKUP = "</script><script>window.hacked=1</script><img src=x onerror=window.hacked=1><!--@DATA@"
SOURCE = f"int main() {{\n  secret({MARKUP});\n}}\n"
NAMES = "aside tbody a"


def profile(slow=600):
    return f"""cmd: app {MARKUP}
events: Ir
fl=app.c
fn=main
1 100
cfn=slow
calls=2 5
2 {slow}
cfn={MARKUP}
calls=9 5
2 300
fn=slow
2 {slow}
fn={MARKUP}
3 300
"""


class WebPageTest(CliTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.write("app.c", SOURCE)
        self.write("a.out", profile())

    def tearDown(self):
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        self.assertEqual(self.browser.seen("Log.entryAdded"), [])
        requests = {e["request"]["url"] for e in self.browser.seen("Network.requestWillBeSent")}
        self.assertLessEqual(requests, {(self.folder / "a.html").as_uri()})

    def open(self, *arguments):
        self.cli("export", *arguments, "-o", "a.html")
        self.browser.open(self.folder / "a.html")
        return self.browser

    def text(self, selector):
        return " ".join(" ".join(self.browser.texts(selector)).split())

    def whole_names(self):
        return self.browser.evaluate(
            f"Array.from(document.querySelectorAll('{NAMES}'), name => name.parentNode.title)"
        )

    def test_markup_stays_text(self):
        page = self.open("a.out")
        self.assertEqual(page.texts("h1"), [f"app {MARKUP}"])
        self.assertIn(MARKUP, self.whole_names())
        page.press("2", "/", *"onerror", "ArrowDown", "Enter")
        self.assertEqual(page.texts("h2"), [MARKUP])
        self.assertIn(f"secret({MARKUP});", self.text(".source"))
        self.assertEqual(page.evaluate("[window.hacked, document.images.length]"), [None, 0])
        self.assertEqual(page.evaluate("document.scripts.length"), 2)

    def test_the_list_sorts_and_searches_from_the_keyboard(self):
        page = self.open("a.out")
        self.assertEqual(self.whole_names(), ["slow", MARKUP, "main"])
        self.assertEqual(page.texts("aside tbody tr:first-child td")[:3], ["60.0% 600"] * 2 + ["2"])
        page.press("/", "Tab")
        while page.evaluate("document.activeElement.textContent") != "Calls":
            page.press("Tab")
        page.press("Enter")
        self.assertEqual(self.whole_names(), [MARKUP, "slow", "main"])
        page.press("Enter")
        self.assertEqual(self.whole_names(), ["main", "slow", MARKUP])
        page.press("/", *"MAI")
        self.assertEqual(page.texts(NAMES), ["main"])
        page.press("ArrowDown", "Enter")
        self.assertRegex(self.text("main section"), r"Callees.*60.0% 6002 ?300 ?slow")

    def test_the_flame_graph_zooms(self):
        page = self.open("a.out")
        width = "document.activeElement.style.width"
        page.press("2")
        while not page.evaluate("document.activeElement.matches('.flame button')"):
            page.press("Tab")
        page.press("ArrowDown", "ArrowDown")
        self.assertEqual(page.evaluate(width), "60%")
        self.assertIn("60.0% along this path (600)", self.text(".status"))
        page.press("Enter")
        self.assertEqual((page.evaluate(width), len(page.texts(".flame button"))), ("100%", 3))
        page.press("Escape", "ArrowRight")
        self.assertEqual(page.evaluate(width), "30%")

    def test_light_and_dark(self):
        page = self.open("a.out")
        for scheme, ink in ("dark", "rgb(255, 255, 255)"), ("light", "rgb(36, 31, 49)"):
            page.prefer(scheme)
            self.assertEqual(page.evaluate("getComputedStyle(document.body).color"), ink)

    def test_no_source(self):
        self.open("a.out")
        self.assertIn("secret", self.text("main"))
        self.open("a.out", "--no-source")
        self.assertNotIn("secret", (self.folder / "a.html").read_text())
        self.assertIn("The source code is left out", self.text("footer"))

    def test_a_comparison_with_transforms_and_marks(self):
        self.write("old.out", profile(200) + "totals: 9999\n")
        page = self.open("a.out", "--baseline", "old.out", "--hide", "*script*")
        header = self.text("header")
        for words in "old.out → a.out", "≈600 → 1,000", "Hide: *script*", "old profile is cut":
            self.assertIn(words, header)
        self.assertEqual(page.texts(NAMES), ["slow", "main"])
        self.assertEqual(page.texts("aside tbody td")[0], "≈+400 +200.0%")
        self.assertIn("What Grew", page.texts("h3"))

    def test_a_real_profile_has_the_figures_of_top(self):
        page = self.open(SQLITE)
        first = self.top(SQLITE)["functions"][0]
        self.assertEqual(self.whole_names()[0], first["label"])
        tip = page.evaluate("document.querySelectorAll('aside tbody td')[1].title")
        self.assertIn(f"{first['self']['Ir']:,} instructions", tip)
        page.press("2")
        self.assertGreater(len(page.texts(".flame .estimated")), 0)

    def test_a_large_profile_says_what_is_left_out(self):
        names = [f"{'x' * 300}{number}" for number in range(4000)]
        calls = "".join(f"cfn={name}\ncalls=1 1\n1 {n + 1}\n" for n, name in enumerate(names))
        own = "".join(f"fn={name}\n1 {n + 1}\n" for n, name in enumerate(names))
        page = self.open(self.write("large.out", f"events: Ir\nfn=main\n{calls}{own}"))
        self.assertLess((self.folder / "a.html").stat().st_size, 5_000_000)
        self.assertRegex(self.text("footer"), r"has the [\d,]+ weightiest of 4,001 functions")
        page.press("/", *"main", "ArrowDown", "Enter")
        self.assertRegex(self.text("main"), r"39\d\d smaller ones are left out")

    def test_wrong_usage(self):
        for arguments, complaint in [
            (("-o", "a.svg"), "needs --view"),
            (("-o", "a.html", "--inverted"), "--inverted is for a picture"),
            (("-o", "a.svg", "--view", "flame", "--no-source"), "--no-source is for"),
        ]:
            self.assertIn(complaint, self.refusal("export", "a.out", *arguments, status=2))
        self.browser.events.clear()


if __name__ == "__main__":
    unittest.main()
