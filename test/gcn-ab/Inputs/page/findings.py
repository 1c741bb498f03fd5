"""What a report says beyond its figures, and the page in a narrow window."""

import json
import pathlib

from browser import write_page
from overview import FUNCTIONS, REPORT

# Fields that take a faulty plugin to provoke. Each text holds markup.
FINDINGS = json.loads(pathlib.Path(__file__).with_suffix(".json").read_text())
AGREES, TRAPS, WRONG = FINDINGS["functions"]


def write_findings():
    saxpy = next(f for f in FUNCTIONS if f["file"] == "in/saxpy.ll")
    functions = [saxpy | fields for fields in FINDINGS["functions"]]
    target = REPORT["targets"][0] | FINDINGS["target"] | {"functions": functions}
    sides = REPORT["sides"] | {"b": REPORT["sides"]["b"] | FINDINGS["side"]}
    write_page("findings.html", REPORT | FINDINGS["report"] | {"sides": sides, "targets": [target]})


def function_terms(page, function):
    page.open("findings.html", function=function["name"])
    page.wait_for_function(function.get("demangled", function["name"]))
    return page.terms("#function-terms")


def check_header(page):
    page.open("findings.html")
    assert page.texts("#differences li") == FINDINGS["report"]["differences"]
    assert page.terms("#sides")["B"].endswith("GCN_OPTIONS: -gcn-markMarked: gcnpasses 0.1.0 <b>")
    assert page.text("#notes").startswith("Shard 1 of 2.")
    assert page.text("#warnings .problem") == (
        "'<b>+oops' is not a recognized featureOn side B, 3 times, first in in/saxpy.ll on gfx1100")


def check_verdicts(page):
    page.open("findings.html")
    assert page.texts(".badge")[:2] == ["1 differing result", "1 not run"]
    assert page.rows("#overview")[0][-4:] == ["1", "1", "1", "99%"]
    assert page.column(7) == ["differs", "same 75%, hashed", "not run"]
    assert page.rows("#not-run") == [[TRAPS["run"]["cause"], "1"]]
    difference = page.terms("#wrong")
    assert difference == {"Difference": WRONG["run"]["cause"],
                          "Blamed rule": "serialize-masksrewrite 7 in <b>wrong",
                          "To repeat": WRONG["run"]["command"] + "Copy"}
    for view, name in ("differs", "wrong"), ("not-run", "traps"), ("hashed", "agrees<b>(int)"):
        page.open("findings.html", show=view)
        assert page.column(1) == [name]

    assert difference.items() < function_terms(page, WRONG).items()
    assert function_terms(page, TRAPS)["Run"] == "Not run: A <b>traps in every draw"
    terms = function_terms(page, AGREES)
    assert terms["Run"] == "Same results. 75% of B's instructions executed (15 of 20), in 6 draws."
    assert terms["Hashed"].startswith("image_sample, call to <b>f gave a hash")


def check_rules_names_and_marks(page):
    page.open("findings.html")
    assert page.rows("#regressions")[0][3].endswith("blamed: hint-vcc")
    page.select("#rule", "movk")
    assert page.column(1) == ["agrees<b>(int)", "traps"]
    page.find("#filter").send_keys("(int")
    assert page.column(1) == ["agrees<b>(int)"]
    terms = function_terms(page, AGREES)
    assert terms["Symbol"] == "agrees" and terms["Mark of B"] == AGREES["marks"]["b"]
    assert terms["Blame"] == "hint-vcc" + AGREES["blame"]["text"]
    assert page.texts("#function-terms dd:last-child .chip") == ["hint-vcc 4", "movk 1"]
    assert function_terms(page, TRAPS)["Rules"] == "movk A 2, B 1"


def assert_fits(page, selector):
    overflow = page.script(
        "return [...document.querySelectorAll(arguments[0])]"
        ".filter(node => node.scrollWidth > node.clientWidth)"
        ".map(node => node.outerHTML.slice(0, 99))", selector)
    assert overflow == [], overflow


def check_800_pixels(page):
    longest = max((f["name"] for f in FUNCTIONS), key=len)
    with page.window(800, 600):
        for name in "findings.html", "r.html":
            page.open(name)
            assert_fits(page, "html, .scroll")
            assert page.texts("#functions th")[:6] == ["function", "file", "A", "B", "change", "%"]
        page.open("r.html", function=longest)
        page.wait(lambda: page.texts("#listing .line"))
        assert_fits(page, "#function")


write_findings()
