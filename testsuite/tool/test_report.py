"""The report's data, and the page as a browser renders it."""

from __future__ import annotations

import html
import json
import os
import re
from pathlib import Path

from cycle import FIXTURE, SOURCES, CycleTest
from support import require_programs

BROWSER = ("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
           "--disable-background-networking", "--disable-component-update", "--disable-sync",
           "--window-size=1280,800", *["--no-sandbox"] * (os.geteuid() == 0))

# Appended to the page: sorts and filters as a user would, and stores the results in the title.
PROBE = """<script>
const selectAll = selector => [...document.querySelectorAll(selector)];
const getTexts = selector => selectAll(selector).map(element => element.textContent);
const getCounts = () => getTexts("#done td:last-child").map(text => +text.replaceAll(",", ""));
const observed = {
  text: document.querySelector("main").textContent,
  first_screen: selectAll(".card, #recommendations")
    .filter(element => element.getBoundingClientRect().bottom <= innerHeight)
    .map(element => element.id),
  markup: selectAll("main img, main script"),
  bars: selectAll("#calls meter").map(bar => bar.value),
  source: getTexts("#calls mark"),
  heap: selectAll("#heap div").map(box => box.title)};
for (const order of ["descending", "ascending"]) {
  selectAll("#done th button").pop()?.click();
  observed[order] = getCounts();
}
for (const filter of selectAll("#done input")) {
  filter.value = "allocations";
  filter.dispatchEvent(new Event("input"));
}
observed.filtered = getCounts();
for (const filter of selectAll("#functions select")) {
  filter.value = "libsteps.so";
  filter.dispatchEvent(new Event("change"));
}
observed.functions = getTexts("#functions td:first-child .clip:first-child");
document.title = JSON.stringify(observed);
</script>"""

UNUSED = "".join(f"int unused_{index}(int x) {{ return x * x % {index + 7} + x / 3; }}\n"
                 for index in range(12))


class ReportTest(CycleTest):
    def get_report(self, profile: str | Path = "prof", *arguments: str, **options) -> dict:
        return json.loads(self.run_tool("report", profile, "--json", *arguments, **options).stdout)

    def list_recommendations(self) -> list[str]:
        return [row["kind"] for row in self.get_report()["recommendations"]]


class ReportData(ReportTest):
    def test_training_quality_and_hottest_code(self):
        self.write_file("unused.c", UNUSED)
        self.write_file("small.c", "int small(int x) { return x + 1; }")
        sources = (*SOURCES, "unused.c", "small.c")
        self.run_training(sources=sources)
        self.assertEqual(self.list_recommendations(), ["build", "training_coverage"])
        self.build_optimized(sources=sources)
        report = self.get_report()
        training = report["training"]
        self.assertEqual((training["functions_executed"], training["functions"]), (7, 20))
        self.assertEqual([(row["file"], row["functions"]) for row in training["unexecuted_files"]],
                         [("unused.c", 12), ("small.c", 1)])
        self.assertRegex(
            self.run_tool("show", "prof").stdout,
            r"7 of 20 functions ran \(35.0%\).*\n.*did not run: unused.c .*, small.c")
        self.assertIn("unused.c", report["recommendations"][0]["action"])
        self.assertEqual(report["build"]["work"]["matched"], report["build"]["work"]["total"])
        hottest = report["functions"][0]
        self.assertEqual([hottest[key] for key in ("function", "file", "line", "binary")],
                         ["main", "main.c", 23, "trainer"])
        self.assertLessEqual({("dispatch", 33, 100000), ("push", 26, 4000), ("push", 28, 12000)},
                             {(row["callee"], row["line"], row["count"])
                              for row in report["direct_calls"]})
        self.assertEqual(report["calls"][0]["optimized"], 100000)

    def test_changed_hot_function_is_the_first_recommendation(self):
        self.run_training()
        self.edit_file("main.c", "int x = 0;",
                       "int x = getenv(\"SEED\") ? atoi(getenv(\"SEED\")) : 0;")
        self.build_optimized()
        first = self.get_report()["recommendations"][0]
        self.assertEqual(first["kind"], "stale_profile")
        self.assertIn("such as main", first["reason"])

    def test_declined_hot_calls_name_the_option(self):
        self.run_training()
        flags = self.query_flags("use", "--set", "min-count=1000000")
        self.run_command(self.cc, "-O2", *flags, *SOURCES, "-o", "app")
        report = self.get_report()
        self.assertIn("min-count", report["recommendations"][0]["action"])
        self.assertEqual(report["build"]["calls"], {"executions": 100000, "optimized": 0})

    def test_sources_are_found_below_the_source_directory_unless_ambiguous(self):
        self.write_sources("tree/src")
        self.write_file("tree/other/steps.c", "another file\n" * 20)
        sources = self.get_report(FIXTURE, "--source-directory", "tree")["sources"]
        self.assertEqual(list(sources), ["main.c"])
        self.assertIn("return steps[", sources["main.c"]["18"])

    def test_private_file_outside_the_source_directory_is_not_included(self):
        private = self.write_file("private.c", "confidential\n" * 40)
        self.edit_file("main.c", "struct node {", f'#line 8 "{private}"\nstruct node {{')
        self.run_training()
        (self.directory / "tree").mkdir()
        for mode, expected in ((0o600, []), (0o644, [str(private)])):
            private.chmod(mode)
            report = self.get_report("prof", "--source-directory", "tree")
            self.assertEqual(list(report["sources"]), expected)

    def test_size_is_bounded_and_totals_are_complete(self):
        self.write_file(
            "samples.txt",
            "".join(f"f{index}:0:1\n 1: 9 up:{index + 1} down:1\n" for index in range(20000)))
        report = self.get_report("samples.txt", "-o", "report.html")
        self.assertEqual(report["totals"]["calls"]["sites"], 20000)
        self.assertEqual((len(report["calls"]), report["calls"][0]["function"]), (500, "f19999"))
        self.assertLess((self.directory / "report.html").stat().st_size, 300000)

    def test_packed_profile_is_not_taken_for_samples(self):
        self.run_tool("pack", FIXTURE, "-o", "app.profile")
        self.assertEqual(self.get_report("app.profile")["calls"], self.get_report(FIXTURE)["calls"])

    def test_page_is_self_contained_and_has_the_json_data(self):
        process = self.run_tool("report", FIXTURE, "-o", "report.html", "--json")
        self.assertIn("no optimized build", process.stderr)
        page = (self.directory / "report.html").read_text()
        self.assertNotRegex(page, r"\b(src|href)=|url\(|://")
        self.assertEqual(json.loads(re.search(r'application/json">(.*?)</script>', page)[1]),
                         json.loads(process.stdout))


@require_programs("chromium")
class ReportPage(ReportTest):
    def render_page(self, profile: str | Path) -> dict:
        self.run_tool("report", profile, "-o", "report.html")
        page = self.write_file("probed.html", (self.directory / "report.html").read_text() + PROBE)
        document = self.run_command(*BROWSER, f"--user-data-dir={self.directory / 'browser'}",
                                    "--dump-dom", page.as_uri()).stdout
        return json.loads(html.unescape(re.findall(r"<title>(.*?)</title>", document)[0]))

    def test_page_of_samples_without_a_build(self):
        observed = self.render_page(FIXTURE.parent / "samples/shapes.txt")
        self.assertIn("No optimized build", observed["text"])
        self.assertEqual(observed["bars"], [0.7, 0.3] * 2)

    def test_page_of_a_build(self):
        name = "<img src=x onerror=alert(1)><!--<script>&amp;.c"
        self.write_file(f"</script>/{name}", "</script><img src=x>\n" * 40)
        self.edit_file("main.c", "struct node {", f'#line 8 "</script>/{name}"\nstruct node {{')
        for stage in ("generate", "use"):
            flags = ["-O2", *self.query_flags(stage, "--heap")]
            self.run_command(self.cc, *flags, "-fPIC", "-shared", "steps.c", "-o", "libsteps.so")
            self.run_command(self.cc, *flags, "main.c", "./libsteps.so", "-o", "app")
            self.run_command("./app")
        observed = self.render_page("prof")
        self.assertEqual(observed["first_screen"],
                         ["work", "branches", "training", "recommendations"])
        self.assertIn(f"{name}:18", observed["text"])
        self.assertEqual(observed["source"], ["   18  </script><img src=x>"])
        self.assertEqual(observed["markup"], [])
        self.assertEqual(observed["bars"], [0.5, 0.3, 0.2])
        self.assertLessEqual({"hot", "cold"}, {title.split()[-1] for title in observed["heap"]})
        self.assertGreater(len(set(observed["descending"])), 2)
        self.assertEqual(observed["descending"], sorted(observed["descending"], reverse=True))
        self.assertEqual(observed["ascending"], sorted(observed["ascending"]))
        self.assertLess(observed["ascending"][0], observed["descending"][0])
        self.assertIn(len(observed["filtered"]), range(1, len(observed["descending"])))
        self.assertCountEqual(observed["functions"], ["shuffle", "up", "down", "twice"])
