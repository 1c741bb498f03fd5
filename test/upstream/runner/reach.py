"""Decides whether an llc command reaches any pass that the plugin replaces or adds."""

import re
from collections.abc import Sequence

from .llc_call import LlcCall, find_options, option_value
from .settings import Settings

_PIPELINE_BOUNDS = ("start-before", "start-after", "stop-before", "stop-after")
_OPTIMISATION_LEVEL = re.compile(r"--?O=?\d")


def may_reach_plugin(arguments: Sequence[str], settings: Settings) -> bool:
    """A command that leaves the triple to its input is taken to be for amdgcn."""
    target = option_value(arguments, "march") or option_value(arguments, "mtriple") or "amdgcn"
    if not target.startswith("amdgcn"):
        return False
    if any(find_options(arguments, "passes", "enable-new-pm", flag=True)):
        return False
    replacements = settings.plugin.replacements
    named = [option.value.split(",") for option in find_options(arguments, "run-pass")]
    if named:
        return any(name in replacements for names in named for name in names)
    pipeline = _pipeline(arguments, settings)
    if pipeline is None:
        return True
    affected = {*replacements, *(name for passes in replacements.values() for name in passes)}
    return not affected.isdisjoint(pipeline)


def _pipeline(arguments: Sequence[str], settings: Settings) -> list[str] | None:
    """Asks llc for its passes, on an empty module. None if it refuses the pipeline.

    Only the options that shape the pipeline are kept, so the whole suite asks few questions.
    """
    shape = [argument for argument in arguments if _OPTIMISATION_LEVEL.fullmatch(argument)]
    for option in [
        *find_options(arguments, "global-isel", "new-reg-bank-select", flag=True),
        *find_options(arguments, *_PIPELINE_BOUNDS),
    ]:
        shape.append(f"-{option.name}={option.value or 1}")
    plugin = settings.plugin
    key = [plugin.library_digest, plugin.flags, shape]
    record = settings.cache.get("pipeline", key)
    if record is None:
        question = ["-mtriple=amdgcn", "-debug-pass=Arguments", *shape]
        call = plugin.apply(LlcCall(question, {}, {}, None, merges_stderr=False))
        answer = call.run(settings.toolchain.llc, settings.cpu_seconds)
        if answer.status != 0:
            return None
        record = re.findall(r" -(\S+)", answer.stderr)
        settings.cache.put("pipeline", key, record)
    passes: list[str] = record
    return passes
