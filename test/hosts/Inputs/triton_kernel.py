"""triton_kernel.py CPU FILE: compiles a matrix product with Triton into the binary FILE."""

import sys
from pathlib import Path

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget
from triton.compiler import ASTSource


@triton.jit
def product(a: tl.tensor, b: tl.tensor, c: tl.tensor, n: tl.tensor) -> None:
    tile = tl.arange(0, 32)
    rows = (tl.program_id(0) * 32 + tile)[:, None]
    columns = (tl.program_id(1) * 32 + tile)[None, :]
    total = tl.zeros((32, 32), tl.float32)
    for at in range(0, n, 32):
        left = tl.load(a + rows * n + (at + tile)[None, :])
        right = tl.load(b + (at + tile)[:, None] * n + columns)
        total = tl.dot(left, right, total)
    tl.store(c + rows * n + columns, tl.sigmoid(total))


cpu, output = sys.argv[1:]
source = ASTSource(product, {"a": "*fp16", "b": "*fp16", "c": "*fp32", "n": "i32"})
compiled = triton.compile(source, GPUTarget("hip", cpu, 64 if cpu.startswith("gfx9") else 32))
Path(output).write_bytes(compiled.asm["hsaco"])
