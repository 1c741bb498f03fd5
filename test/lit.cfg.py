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

# Another build of the plugin can stand in. The tools that should load it must lie beside it.
plugin_dir = lit_config.params.get("plugin_dir", config.build_dir)
sanitizer_runtime = lit_config.params.get("sanitizer_runtime", config.sanitizer_runtime)

path = os.pathsep.join([plugin_dir, config.build_dir, *config.llvm_tool_dirs, os.environ["PATH"]])
config.environment["PATH"] = path
if plugin_dir != config.build_dir:
    config.environment["LD_LIBRARY_PATH"] = plugin_dir

plugin = shlex.quote(os.path.join(plugin_dir, "libgcnpasses.so"))
llc = f"llc -load-pass-plugin={plugin} -verify-machineinstrs"

# Debian has other releases' clang and lld on PATH, and those cannot load the plugin.
for tool in ["clang", "ld.lld", "clang-offload-bundler"]:
    if shutil.which(tool, path=os.pathsep.join(config.llvm_tool_dirs)):
        config.available_features.add(tool)
for tool in ["chromium", "dpkg-shlibdeps"]:
    if shutil.which(tool):
        config.available_features.add(tool)
if config.llvm_tool_dirs[0] == f"/usr/lib/llvm-{config.llvm_major}/bin":
    config.available_features.add("debian-llvm")

# Any program of a test may start an llc, so all get the runtime. Only %llc is searched for leaks.
if sanitizer_runtime:
    config.environment["LD_PRELOAD"] = sanitizer_runtime
    config.environment["ASAN_OPTIONS"] = "detect_leaks=0:abort_on_error=1:handle_segv=0"
    config.environment["UBSAN_OPTIONS"] = "print_stacktrace=1:abort_on_error=1"
    config.available_features.discard("chromium")
    config.available_features.add("sanitizers")
    llc = f"env ASAN_OPTIONS=detect_leaks=1:abort_on_error=1 {llc}"

if corpus := lit_config.params.get("corpus"):
    config.available_features.add("corpus")
    config.substitutions.append(("%corpus", shlex.quote(corpus)))

config.substitutions += [
    ("%llc", llc),
    ("%plugin", plugin),
    ("%build", shlex.quote(config.build_dir)),
    ("%root", shlex.quote(config.source_dir)),
    ("%llvm_major", config.llvm_major),
    ("%host_cc", shlex.quote(config.cc)),
]
