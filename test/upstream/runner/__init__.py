"""Runs LLVM's AMDGPU tests with the plugin and compares the code with stock's."""
