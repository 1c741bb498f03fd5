"""Made the other files of this folder, with Triton 3.6.0: python row_sum.py"""

import pathlib

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def row_sum(x, out, n):
    lanes = tl.arange(0, 64)
    total = tl.zeros((64,), tl.float32)
    for at in range(0, n, 64):
        total += tl.load(x + at + lanes)
    tl.store(out + lanes, total)


source = ASTSource(row_sum, {"x": "*fp32", "out": "*fp32", "n": "i32"})
stages = triton.compile(source, GPUTarget("hip", "gfx942", 64), {"num_warps": 1}).asm
pathlib.Path("row_sum.llir").write_text(stages["llir"])
pathlib.Path("row_sum.amdgcn").write_text(stages["amdgcn"])
pathlib.Path("row_sum.hsaco").write_bytes(stages["hsaco"])
