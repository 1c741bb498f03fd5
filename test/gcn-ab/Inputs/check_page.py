"""Uses r.html as a reader would, and compares what it shows with r.json and the two diffs."""

import json
import pathlib
import re

from browser import open_page
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

report = json.loads(pathlib.Path("r.json").read_text())


def find(page, selector):
    return page.find_element("css selector", selector)


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(node => node.textContent)"
    return page.execute_script(script, selector)


def column(page, number):
    return texts(page, f"#functions td:nth-child({number})")


def click_to_open(page, click):
    click()
    WebDriverWait(page, 120).until(lambda _: find(page, "#assembly").is_displayed())


def check_text(page):
    assert page.title == "gcn-ab report"
    assert sorted(column(page, 1)) == sorted(f["name"] for f in report["targets"][0]["functions"])
    assert "in/<b>bad.ll" in find(page, "#failures").text
    assert "<img src=x" in find(page, "#failures").text


def check_summary(page):
    for target in reversed(report["targets"]):
        Select(find(page, "#target")).select_by_visible_text(target["cpu"])
        total = target["totals"]["bytes"]
        assert texts(page, "#totals td")[:3] == ["code bytes", f"{total['a']:,}", f"{total['b']:,}"]


def check_table(page):
    sizes = sorted(f["a"]["bytes"] for f in report["targets"][0]["functions"])
    for expected in sizes, sizes[::-1]:
        find(page, "#sort-a").click()
        assert [int(size) for size in column(page, 3)] == expected
    Select(find(page, "#show")).select_by_visible_text("hurt")
    assert len(column(page, 1)) == report["targets"][0]["totals"]["bytes"]["hurt"]
    find(page, "#search").send_keys("SAXPY")
    assert column(page, 1) == ["saxpy"]


def check_assembly(page):
    click_to_open(page, find(page, "#functions tbody tr").click)
    diff = pathlib.Path("saxpy.diff").read_text()
    removed = texts(page, ".removed")
    assert removed and removed == re.findall(r"^-(  .*)", diff, re.M)
    assert texts(page, ".added") == re.findall(r"^\+(  .*)", diff, re.M)
    find(page, "#ignore-registers").click()
    loose = re.findall(r"^-  (\w+)", pathlib.Path("loose.diff").read_text(), re.M)
    assert [line.split()[0] for line in texts(page, ".removed")] == loose
    assert len(loose) < len(removed)
    find(page, "#all-lines").click()
    assert texts(page, "#listing span")[-2:] == ["  s_endpgm"] * 2
    ActionChains(page).send_keys(Keys.ESCAPE).perform()


def check_plot(page):
    """The filter has left saxpy's dot alone in the plot."""
    plot = find(page, "#plot")
    x, y = page.execute_script("arguments[0].scrollIntoView({block: 'center'});"
                               "return [dots[0].x, dots[0].y]", plot)
    mouse = ActionChains(page).move_to_element_with_offset(
        plot, x - plot.size["width"] / 2, y - plot.size["height"] / 2)
    click_to_open(page, mouse.click().perform)
    assert find(page, "#assembly-title").text.startswith("saxpy")


def write_large_page():
    """Repeats one function 10,000 times, which would take llc a minute."""
    def enlarge(match):
        data = json.loads(match[1])
        saxpy = next(f for f in data["targets"][0]["functions"] if f["name"] == "saxpy")
        data["targets"][0]["functions"] = [
            {**saxpy, "name": f"f{i}", "a": {**saxpy["a"], "bytes": 4 + i}} for i in range(10000)]
        return json.dumps(data).replace("<", "\\u003c")

    page = pathlib.Path("r.html").read_text()
    pattern = r'(?<=type="application/json">)(.*)(?=</script>)'
    pathlib.Path("large.html").write_text(re.sub(pattern, enlarge, page))


def check_large_page(page):
    assert find(page, "#count").text == "1 to 100 of 10,000"
    assert column(page, 1)[0] == "f9999"
    find(page, "#next").click()
    assert column(page, 1)[0] == "f9899"
    find(page, "#search").send_keys("f4242")
    assert column(page, 1) == ["f4242"]
    click_to_open(page, find(page, "#functions tbody tr").click)


write_large_page()
with open_page("r.html") as page:
    for check in check_text, check_summary, check_table, check_assembly, check_plot:
        check(page)
    page.get(pathlib.Path("large.html").resolve().as_uri())
    check_large_page(page)
