"""Runs the check_* functions of this folder's modules, or the named ones, in one browser."""

import sys
import unittest

import address
import assembly
import browser
import findings
import overview

checks = [check for module in (overview, address, assembly, findings)
          for name, check in vars(module).items()
          if name.startswith("check_") and name in (sys.argv[1:] or [name])]


def case(check, page):
    def run():
        page.driver.get("about:blank")
        check(page)
        page.assert_quiet()

    return unittest.FunctionTestCase(run, description=check.__name__)


with browser.launch() as page:
    result = unittest.TextTestRunner().run(unittest.TestSuite(case(one, page) for one in checks))
sys.exit(not checks or not result.wasSuccessful())
