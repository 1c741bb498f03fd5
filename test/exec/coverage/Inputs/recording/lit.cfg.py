"""The project's suite for a folder, with its own outputs and with llc's remarks recorded."""

import os
import shlex

lit_config.load_config(config, lit_config.params["site_config"])
config.test_source_root = lit_config.params["tests"]
config.test_exec_root = lit_config.params["scratch"]

record = shlex.quote(os.path.join(os.path.dirname(__file__), "record"))
config.substitutions.insert(0, ("%llc", f"sh {record} %t %llc"))
