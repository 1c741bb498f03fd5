"""Headless Chromium, and what a reader does in it."""

import contextlib
import json
import os
import pathlib
import re
import shutil
import tempfile
import urllib.parse

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.support.ui import Select, WebDriverWait

# Without the back-forward cache, Back loads the page again and refills its form controls.
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-smooth-scrolling
    --disable-features=BackForwardCache --window-size=1400,1300"""
REPORT = re.compile(r'(?<=type="application/json">).*(?=</script>)')


def report_in(name):
    return json.loads(REPORT.search(pathlib.Path(name).read_text(encoding="utf-8"))[0])


def write_page(name, report):
    """Writes r.html with another report in it."""
    page = pathlib.Path("r.html").read_text(encoding="utf-8")
    data = json.dumps(report).replace("<", "\\u003c")
    pathlib.Path(name).write_text(REPORT.sub(lambda _: data, page), encoding="utf-8")


class Page:
    def __init__(self, driver):
        self.driver = driver
        self.script = driver.execute_script

    def open(self, name, **state):
        address = pathlib.Path(name).resolve().as_uri()
        self.driver.get(f"{address}#{urllib.parse.urlencode(state)}")

    def state(self):
        return dict(urllib.parse.parse_qsl(self.script("return location.hash.slice(1)")))

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """The text of each match that is not hidden."""
        return self.script(
            "return [...document.querySelectorAll(arguments[0])]"
            ".filter(node => node.checkVisibility()).map(node => node.textContent)", selector)

    def text(self, selector):
        return "".join(self.texts(selector))

    def rows(self, selector):
        return self.script(
            "return [...document.querySelectorAll(arguments[0] + ' tbody tr')]"
            ".map(row => [...row.cells].map(cell => cell.textContent))", selector)

    def column(self, number):
        return self.texts(f"#functions td:nth-child({number})")

    def terms(self, selector):
        return dict(zip(self.texts(f"{selector} dt"), self.texts(f"{selector} dd"), strict=True))

    def value(self, selector):
        return self.find(selector).get_property("value")

    def click(self, selector):
        self.script("arguments[0].scrollIntoView({block: 'center'})", self.find(selector))
        self.find(selector).click()

    def select(self, selector, label):
        Select(self.find(selector)).select_by_visible_text(label)

    def press(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def focused(self):
        return self.driver.switch_to.active_element

    def wait(self, condition):
        WebDriverWait(self.driver, 120, poll_frequency=0.05).until(lambda _: condition())

    def wait_for_function(self, name):
        self.wait(lambda: self.text("#function-title") == name
                  and self.find("#listing").get_attribute("aria-busy") == "false")

    def wait_for_overview(self):
        self.wait(lambda: not self.texts("#function") and "function" not in self.state())

    @contextlib.contextmanager
    def window(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        try:
            yield
        finally:
            self.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})

    def assert_quiet(self):
        """The page has logged no error and loaded nothing else."""
        log = self.driver.get_log("browser")
        assert log == [], log
        assert self.script("return performance.getEntriesByType('resource')") == []


@contextlib.contextmanager
def launch():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in [*FLAGS.split(), f"--user-data-dir={profile}"]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        service = Service(shutil.which("chromedriver"))
        with webdriver.Chrome(service=service, options=options) as driver:
            yield Page(driver)
