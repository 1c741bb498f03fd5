"""Opens a page in headless Chromium."""

import contextlib
import os
import pathlib
import shutil
import tempfile

from selenium import webdriver
from selenium.webdriver.chrome.service import Service

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --window-size=1400,1300"""


@contextlib.contextmanager
def open_page(path):
    """Yields the driver, and fails if the page has logged an error or loaded anything else."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in [*FLAGS.split(), f"--user-data-dir={profile}"]:
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
        with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as page:
            page.get(pathlib.Path(path).resolve().as_uri())
            yield page
            assert page.get_log("browser") == []
            assert page.execute_script("return performance.getEntriesByType('resource')") == []
