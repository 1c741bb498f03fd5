"""lit configuration. Run lit on <build>/test, which holds the paths that this file needs."""

import os
import shlex
import shutil

import lit.formats

config.name = "gcnpasses"
config.test_format = lit.formats.ShTest(execute_external=False)
config.suffixes = [".ll", ".mir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test")

path = os.pathsep.join([config.build_dir, *config.llvm_tool_dirs, os.environ["PATH"]])
config.environment["PATH"] = path

plugin = shlex.quote(os.path.join(config.build_dir, "libgcnpasses.so"))
config.substitutions += [
    ("%llc", f"llc -load-pass-plugin={plugin} -verify-machineinstrs"),
    ("%plugin", plugin),
    ("%build", shlex.quote(config.build_dir)),
    ("%root", shlex.quote(config.source_dir)),
    ("%llvm_major", config.llvm_major),
]

for tool in ["clang", "ld.lld", "chromium"]:
    if shutil.which(tool, path=path):
        config.available_features.add(tool)
