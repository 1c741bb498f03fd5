"""Finds the terms of the conditions in C source, and puts a switch around each.

if (a || b) return false;    Dropping a or b lets more through. So does dropping a lone term.
if (a && b) rewrite();       Dropping a or b rewrites more often.
return a && b;               Dropping a or b says yes more often.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(
    r"""(?P<skip>/\*.*?\*/|//[^\n]*|^[ \t]*\#(?:\\\n|[^\n])*)
        |"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\w+|&&|\|\||[=!<>]=|\S""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
# A statement that gives up. `return true` gives up where a function looks for an obstacle.
GIVES_UP = re.compile(r'(continue|break|return( (false|true|NULL|0|NO_\w+|".*"))?) ;')
SHORTCUTS = -1  # The number of every term that is marked as only saving compile time.


@dataclass(frozen=True)
class Term:
    path: str
    line: int
    start: int
    end: int
    text: str
    dropped_value: bool
    is_shortcut: bool

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.text}"


Tokens = list[re.Match[str]]


def outermost(tokens: Tokens, start: int = 0) -> Iterator[tuple[int, str]]:
    """The tokens outside any brackets, up to and with the one that closes an earlier bracket."""
    depth = 0
    for index in range(start, len(tokens)):
        word = tokens[index][0]
        if depth == 0:
            yield index, word
        depth += (word in ("(", "[", "{")) - (word in (")", "]", "}"))
        if depth < 0:
            return


def find_end(tokens: Tokens, start: int, closer: str) -> int:
    return next((index for index, word in outermost(tokens, start) if word == closer), len(tokens))


def split(expression: Tokens, operator: str) -> list[Tokens]:
    """The operands of `operator`, or the whole if it has an operator that binds less tightly."""
    words = list(outermost(expression))
    if any(word in {"?", "=", ",", "||"} - {operator} for _, word in words):
        return [expression]
    cuts = [-1, *(index for index, word in words if word == operator), len(expression)]
    return [expression[left + 1 : right] for left, right in zip(cuts, cuts[1:], strict=False)]


def conditions(tokens: Tokens) -> Iterator[tuple[list[Tokens], bool]]:
    """The terms of each condition, and the value that drops one."""
    for index, token in enumerate(tokens):
        if token[0] == "if":
            end = find_end(tokens, index + 2, ")")
            expression = tokens[index + 2 : end]
            body = tokens[end + 1 : end + 4]
            if GIVES_UP.match(" ".join(word[0] for word in body)):
                yield split(expression, "||"), False
                continue
        elif token[0] == "return":
            expression = tokens[index + 1 : find_end(tokens, index + 1, ";")]
        else:
            continue
        if len(terms := split(expression, "&&")) > 1:
            yield terms, True


def find_terms(path: str, source: str, actions: set[str]) -> list[Term]:
    """Leaves out a term that calls one of `actions`, since it is there for what it does."""
    tokens = [token for token in TOKEN.finditer(source) if not token["skip"]]
    found = []
    for terms, dropped_value in conditions(tokens):
        for term in terms:
            if actions.isdisjoint(token[0] for token in term):
                start, end = term[0].start(), term[-1].end()
                line, text = source.count("\n", 0, start) + 1, " ".join(source[start:end].split())
                is_shortcut = term[0][0] == "shortcut" and find_end(term, 2, ")") == len(term) - 1
                found.append(Term(path, line, start, end, text, dropped_value, is_shortcut))
    return found


def with_switches(source: str, numbers: dict[Term, int]) -> str:
    """`numbers` holds this source's terms. The result needs weaken.h."""
    for index, term in sorted(enumerate(numbers), key=lambda pair: -pair[1].start):
        number = SHORTCUTS if term.is_shortcut else numbers[term]
        switch = f"weakened(weakenings + {index}, {number}, {int(term.dropped_value)}, "
        before, text, after = (
            source[: term.start],
            source[term.start : term.end],
            source[term.end :],
        )
        source = f"{before}{switch}({text})){after}"
    return f"static struct weakening weakenings[{len(numbers)}];\n{source}"
