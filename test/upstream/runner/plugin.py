"""How an llc command changes when the plugin takes stock's place."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .errors import UsageError
from .llc_call import LlcCall, find_options, option_value

VERIFY = "-verify-machineinstrs"

# For each alternative, the stock passes that it affects and what -run-pass runs for them.
REPLACEMENTS = {
    "fold": {"si-fold-operands": ["gcn-fold-operands"]},
    "shrink": {"si-shrink-instructions": ["gcn-shrink-instructions"]},
    "frame-index": {
        "prologepilog": ["gcn-park-frame-index", "prologepilog", "gcn-lower-frame-index"]
    },
    "carry": {
        "si-fix-sgpr-copies": ["gcn-lower-vector-carry", "si-fix-sgpr-copies"],
        "finalize-isel": ["gcn-lower-scalar-carry", "finalize-isel"],
    },
}


def replacements_for(flags: Sequence[str]) -> dict[str, list[str]]:
    """The part of REPLACEMENTS that -gcn-passes leaves on."""
    replacements: dict[str, list[str]] = {}
    for name in (option_value(flags, "gcn-passes") or "all").split(","):
        if name not in (*REPLACEMENTS, "all", "none"):
            choices = ", ".join(REPLACEMENTS)
            raise UsageError(f"-gcn-passes has no '{name}': choose all, none or from {choices}")
        for alternative, passes in REPLACEMENTS.items():
            if name in (alternative, "all"):
                replacements.update(passes)
    return replacements


@dataclass(frozen=True)
class Plugin:
    """Without a library, "our" llc is stock's with the flags."""

    library: Path | None
    library_digest: str
    flags: list[str]
    verifies: bool
    replacements: dict[str, list[str]]
    # The file that `library` is a copy of, which is what a command to reproduce should name.
    original_library: Path | None

    def apply(self, call: LlcCall) -> LlcCall:
        if self.library is None:
            return replace(call, arguments=[*self.flags, *call.arguments])
        arguments = list(call.arguments)
        for option in reversed(list(find_options(arguments, "run-pass"))):
            names = option.value.split(",")
            passes = [ours for name in names for ours in self.replacements.get(name, [name])]
            arguments[option.span] = [f"-run-pass={','.join(passes)}"]
        load = f"-load-pass-plugin={self.library}"
        return replace(call, arguments=[load, *self.flags, *arguments])

    def with_verifier(self, call: LlcCall) -> LlcCall:
        """A test that sets the option itself, on or off, keeps its choice."""
        if not self.verifies or any(find_options(call.arguments, VERIFY[1:], flag=True)):
            return call
        return replace(call, arguments=[*call.arguments, VERIFY])
