"""The totals, the table, the plot, and the lists of failures and regressions."""

import math

from browser import report_in, write_page
from selenium.webdriver import ActionChains, Keys

REPORT = report_in("r.html")
FUNCTIONS = REPORT["targets"][0]["functions"]


def name_of(function):
    return function.get("demangled") or function["name"]


def check_text_stays_text(page):
    page.open("r.html")
    assert page.driver.title == "gcn-ab report"
    assert sorted(page.column(1)) == sorted(map(name_of, FUNCTIONS))
    assert "in/<b>bad.ll" in page.text("#failures")
    assert "<img src=x" in page.text("#failures")
    assert page.script("return document.querySelector('b, img')") is None


def check_totals(page):
    page.open("r.html")
    for target in reversed(REPORT["targets"]):
        page.select("#target", target["cpu"])
        total = target["totals"]["bytes"]
        expected = ["code bytes", f"{total['a']:,}", f"{total['b']:,}"]
        assert expected in [row[:3] for row in page.rows("#totals")]


def check_table(page):
    page.open("r.html", figure="bytes")
    changes = [abs(int(text)) for text in page.column(5) if text not in ("", "·")]
    assert len(set(changes)) > 1 and changes == sorted(changes, reverse=True)
    sizes = sorted(f["a"]["bytes"] for f in FUNCTIONS)
    for expected in sizes, sizes[::-1]:
        page.click("#sort-a")
        assert [int(size) for size in page.column(3)] == expected
    page.select("#show", "hurt")
    assert len(page.column(1)) == REPORT["targets"][0]["totals"]["bytes"]["hurt"]
    page.find("#filter").send_keys("SAXPY")
    assert page.column(1) == ["saxpy"]


def check_regressions_are_worst_first(page):
    def growth(function):
        if not function["b"]:
            return math.inf
        a, b = function["a"]["bytes"], function["b"]["bytes"]
        return (b - a) / a

    expected = [(growth(f), target["cpu"], name_of(f))
                for target in REPORT["targets"] for f in target["functions"] if f["regression"]]
    expected = [[cpu, name] for _, cpu, name in sorted(expected, key=lambda entry: -entry[0])]
    page.open("r.html", show="regressions")
    assert len(page.rows("#regressions")) == 10 < len(expected)
    page.click("#regressions footer button")
    assert [row[:2] for row in page.rows("#regressions")] == expected
    assert page.column(1) == [name for cpu, name in expected if cpu == "gfx1100"]

    page.click(f"#regression-{expected.index(['gfx900', 'saxpy'])}")
    page.wait_for_function("saxpy")
    assert page.text("#function-target") == "kernel on gfx900"
    assert page.value("#target") == "gfx900"


def check_crash(page):
    page.open("r.html", show="one-sided")
    crash = next(f for f in REPORT["failures"] if f["kind"] == "crash")
    shown = [text for text in page.texts("#failures .problem") if text.startswith("crash")]
    assert "in/crash.ll on gfx1100, side B" in shown[0] and "Segmentation fault" in shown[0]
    assert [row[3] for row in page.rows("#functions")] == ["missing"]
    page.click("#functions tbody tr")
    page.wait_for_function("saxpy")
    terms = page.terms("#function-terms")
    assert terms["Changes"] == "Only A has this function." and crash["command"] in terms["Failure"]
    assert page.texts(".removed")[-1] == "  s_endpgm" and page.text(".b") == ""


def check_function_of_b_only(page):
    page.open("only-b.html")
    assert [row[2] for row in page.rows("#functions")] == ["missing"]
    assert not page.texts("#regressions")
    page.click("#functions a")
    page.wait_for_function("saxpy")
    assert page.terms("#function-terms")["Changes"] == "Only B has this function."
    assert page.texts(".added")[-1] == "  s_endpgm" and page.text(".a") == ""


def check_timeout_and_its_command_by_keyboard(page):
    page.open("timeout.html")
    assert page.text("#failures .chip") == "timeout" and "timed out after" in page.text("#failures")
    assert page.text("#count") == "No function matches"
    button = page.find("#failures button")
    for _ in range(10):
        if page.focused() != button:
            page.press(Keys.TAB)
    page.press(Keys.ENTER)
    assert button.text == "Copied"
    page.find("#filter").send_keys(Keys.CONTROL, "v")
    assert page.value("#filter") == report_in("timeout.html")["failures"][0]["command"]


def check_plot_by_mouse(page):
    page.open("r.html", figure="bytes", filter="saxpy.ll")
    plot = page.find("#plot")
    x, y = page.script("arguments[0].scrollIntoView({block: 'center'});"
                       "return [plot.dots[0].x, plot.dots[0].y]", plot)
    ActionChains(page.driver).move_to_element_with_offset(
        plot, x - plot.size["width"] / 2, y - plot.size["height"] / 2).click().perform()
    page.wait_for_function("saxpy")


def check_plot_by_keyboard(page):
    by_size = sorted((f for f in FUNCTIONS if f["b"]), key=lambda f: f["a"]["bytes"])
    page.open("r.html", figure="bytes")
    page.find("#totals tr:last-child a").send_keys(Keys.TAB)
    assert page.focused() == page.find("#plot")
    for function in by_size[-1], by_size[-2]:
        page.press(Keys.ARROW_LEFT)
        assert page.text("#plot-caption code") == name_of(function)
    page.press(Keys.ENTER)
    page.wait_for_function(name_of(by_size[-2]))
    page.press(Keys.ESCAPE)
    page.wait_for_overview()
    assert page.focused() == page.find("#plot")


def check_ten_thousand_functions(page):
    """Repeats one function, which would take llc a minute."""
    saxpy = next(f for f in FUNCTIONS if f["file"] == "in/saxpy.ll")
    copies = [{**saxpy, "name": f"f{i}", "b": {**saxpy["b"], "bytes": saxpy["a"]["bytes"] + i}}
              for i in range(10000)]
    write_page("large.html", {**REPORT, "targets": [{**REPORT["targets"][0], "functions": copies}]})
    page.open("large.html", figure="bytes", page=99)
    assert page.text("#count") == "9,801 to 9,900 of 10,000" and page.column(1)[0] == "f199"
    page.click("#next")
    assert page.column(1)[0] == "f99" and not page.find("#next").is_enabled()
    page.select("#show", "hurt")
    assert page.text("#count") == "1 to 100 of 9,999"
