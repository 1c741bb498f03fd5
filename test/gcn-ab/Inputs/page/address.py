"""The address holds the state: reload, Back, and links that are shared or out of date."""

from overview import FUNCTIONS, REPORT, name_of
from selenium.webdriver import Keys


def assert_shows_target(page, index):
    target = REPORT["targets"][index]
    page.wait(lambda: page.text("#totals-title") == f"Totals on {target['cpu']}")
    assert page.value("#target") == target["cpu"]
    sizes = [f"{other['totals']['bytes']['a']:,}" for other in REPORT["targets"]]
    assert len(set(sizes)) == len(sizes)
    assert ["code bytes", sizes[index]] in [row[:2] for row in page.rows("#totals")]


def check_back(page):
    page.open("r.html")
    page.select("#target", "gfx900")
    page.open("only-b.html")
    page.driver.back()
    assert_shows_target(page, 1)

    page.find("#filter").send_keys("saxpy.")
    page.click("#functions a")
    page.wait_for_function("saxpy")
    page.driver.back()
    page.wait_for_overview()
    assert page.value("#filter") == "saxpy."
    page.driver.back()
    assert_shows_target(page, 0)
    assert page.value("#filter") == ""
    page.driver.forward()
    page.driver.forward()
    page.wait_for_function("saxpy")


def check_reload(page):
    def view():
        page.wait_for_function("saxpy")
        return ([page.value(f"#{key}") for key in ("target", "figure", "show", "filter")],
                page.find("#registers").is_selected(), page.text("th[aria-sort]"),
                page.text("body > :not(script)"))

    page.open("r.html")
    page.select("#target", "gfx900")
    page.select("#figure", "VALU")
    page.select("#show", "affected")
    page.find("#filter").send_keys("xpy.")
    page.click("#sort-b")
    page.click("#functions a")
    page.wait_for_function("saxpy")
    page.click("#registers")
    before = view()
    assert before[:3] == (["gfx900", "valu", "affected", "xpy."], True, "B")
    page.driver.refresh()
    assert view() == before
    page.press(Keys.ESCAPE)
    page.wait_for_overview()
    assert page.state()["filter"] == "xpy."


def check_link_to_each_function(page):
    """Names hold markup, quotes and control characters, and two files have a saxpy."""
    page.open("r.html", sort="name")
    links = page.script("return [...document.querySelectorAll('#functions a')].map(a => a.href)")
    for link, function in zip(links, sorted(FUNCTIONS, key=name_of), strict=True):
        page.driver.get(link)
        page.wait_for_function(name_of(function))
        assert page.state()["function"] == function["name"]
        assert page.terms("#function-terms")["File"] == page.state()["file"]
    assert len(set(links)) == len(FUNCTIONS)


def check_link_out_of_date(page):
    page.open("r.html", target="gfx803", function="saxpy")
    assert page.text("#notice") == "This report has no target gfx803."
    assert not page.texts("#function")
    assert_shows_target(page, 0)
    page.open("r.html", function="<b>gone", sort="no", show="no", page="7")
    assert page.text("#notice") == "This report has no function <b>gone on gfx1100."
    assert len(page.column(1)) == len(FUNCTIONS)
