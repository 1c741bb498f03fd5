"""The side-by-side listings."""

import base64
import json
import pathlib
import re
import zlib

from browser import report_in, write_page
from selenium.webdriver import Keys

SCROLL = "return [document.getElementById('function').scrollTop, scrollY]"


def pack(listings):
    return base64.b64encode(zlib.compress(json.dumps(listings).encode())).decode()


def open_saxpy(page, name="r.html", **state):
    page.open(name, function="saxpy", file="in/saxpy.ll", **state)
    page.wait_for_function("saxpy")


def open_listings(page, name, a, b, edits, **state):
    """Shows saxpy with these lines."""
    a, b = ("".join(f"  {line}\n" for line in lines) for lines in (a, b))
    packed = pack({"a": a, "b": b, "edits": edits, "editsIgnoringRegisters": edits})
    report = report_in("r.html")
    for function in report["targets"][0]["functions"]:
        function["listings"] = packed
    write_page(name, report)
    open_saxpy(page, name, **state)


def line_numbers(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(node => +node.dataset.line)"
    return page.script(script, selector)


def check_agrees_with_diff(page):
    open_saxpy(page)
    diff = pathlib.Path("saxpy.diff").read_text()
    removed = page.texts(".removed")
    assert removed and removed == re.findall(r"^-(  .*)", diff, re.MULTILINE)
    assert page.texts(".added") == re.findall(r"^\+(  .*)", diff, re.MULTILINE)
    page.click("#registers")
    page.wait_for_function("saxpy")
    loose = re.findall(r"^-  (\w+)", pathlib.Path("loose.diff").read_text(), re.MULTILINE)
    assert [line.split()[0] for line in page.texts(".removed")] == loose
    assert len(loose) < len(removed)


def check_marks_within_lines(page):
    a = ["s_mov_b32 s2, 7", "v_add_f32_e64 v1, s2, v[2:3]", "s_nop 0"]
    b = ["v_add_f32_e32 v4, 7, v[4:5]"]
    open_listings(page, "marks.html", a, b, "---+")
    assert line_numbers(page, ".b") == [0, 1, 0]
    assert page.texts(".a mark") == ["v_add_f32_e64", "v1", "s2", "v[2:3]"]
    assert page.texts(".b mark") == ["v_add_f32_e32", "v4", "7", "v[4:5]"]
    open_saxpy(page, "marks.html", registers="ignored")
    assert page.texts("mark") == ["v_add_f32_e64", "s2", "v_add_f32_e32", "7"]


def open_long_listings(page, **state):
    """A has one more line at the start, and lines 500 and 1000 of B differ."""
    b = [f"s_mov_b32 s0, {number}" for number in range(1, 1001)]
    a = ["s_nop 0", *b]
    a[500] = a[1000] = "s_nop 1"
    open_listings(page, "long.html", a, b, "-" + 2 * ("=" * 499 + "-+"), **state)


def check_line_numbers_and_gaps(page):
    open_long_listings(page)
    assert line_numbers(page, ".a") == [*range(1, 5), *range(498, 505), *range(998, 1002)]
    assert line_numbers(page, ".b") == [*range(4), *range(497, 504), *range(997, 1001)]
    assert page.texts(".gap") == ["493 unchanged lines"] * 2
    page.click(".gap")
    assert line_numbers(page, ".a") == [*range(1, 505), *range(998, 1002)]


def check_stepping(page):
    def assert_at(position, line):
        assert page.text("#position") == f"difference {position} of 3"
        assert line_numbers(page, ".current .a") == [line]
        page.wait(lambda: page.script(
            "const line = document.querySelector('.current'), box = line.getBoundingClientRect();"
            "return line.contains(document.elementFromPoint(box.x + 99, box.y + 9))"))

    open_long_listings(page, lines="all")
    for key, position, line in zip("nnnnp", (1, 2, 3, 1, 3), (1, 501, 1001, 1, 1001), strict=True):
        page.press(key)
        assert_at(position, line)
    page.click("#previous-difference")
    assert_at(2, 501)


def check_page_down_scrolls_the_listing(page):
    open_long_listings(page, lines="all", sort="name")
    page.press(Keys.ESCAPE)
    page.wait_for_overview()
    with page.window(1400, 600):
        link = page.find("#functions tr:last-child a")
        link.send_keys(Keys.ENTER)
        page.wait_for_function(link.get_property("textContent"))
        behind = page.script(SCROLL)[1]
        for focused in page.focused(), page.find("#close"), page.find("#next-difference"):
            before = page.script(SCROLL)[0]
            focused.send_keys(Keys.PAGE_DOWN)
            page.wait(lambda before=before: page.script(SCROLL)[0] > before + 200)
        page.press(Keys.END, Keys.PAGE_DOWN, Keys.HOME, Keys.PAGE_UP, Keys.PAGE_UP)
        page.wait(lambda: page.script(SCROLL)[0] == 0)
        assert page.script(SCROLL)[1] == behind > 0
        page.press(Keys.ESCAPE)
        page.wait_for_overview()
        assert page.focused() == link
