"""Functions that stress one dimension each, as LLVM IR of any size."""

from collections.abc import Callable


def function(lines: list[str]) -> str:
    head = "define void @f(ptr addrspace(1) %p, i32 %v0, i32 inreg %s0) {\n"
    return head + "\n".join(lines) + "\nret void\n}\n"


def store(value: str, type_name: str = "i32") -> str:
    return f"store volatile {type_name} {value}, ptr addrspace(1) %p"


def long_block(size: int) -> str:
    lines = []
    for i in range(size):
        lines += [
            f"%c{i} = icmp ult i32 %v{i}, {1000 + 7 * i}",
            f"%x{i} = xor i32 %v{i}, {70000 + i}",
            f"%a{i} = add i32 %v{i}, %s0",
            f"%v{i + 1} = select i1 %c{i}, i32 %x{i}, i32 %a{i}",
        ]
    return function([*lines, store(f"%v{size}")])


def many_users(size: int) -> str:
    lines = []
    for i in range(size):
        lines += [f"%x{i} = xor i32 %v{i}, 305419896", f"%v{i + 1} = mul i32 %x{i}, %v{i}"]
    return function([*lines, store(f"%v{size}")])


def carry_chain(size: int) -> str:
    """One wide add whose limbs are uniform and divergent by turns."""
    wide = f"i{32 * size}"
    lanes = f"<{size} x i32>"
    lines = []
    for side in "ab":
        previous = "poison"
        for i in range(size):
            seed = "%v0" if i % 8 == 7 else "%s0"
            lines += [
                f"%{side}x{i} = mul i32 {seed}, {ord(side) * 1000 + 2 * i + 1}",
                f"%{side}{i} = insertelement {lanes} {previous}, i32 %{side}x{i}, i32 {i}",
            ]
            previous = f"%{side}{i}"
        lines.append(f"%{side} = bitcast {lanes} {previous} to {wide}")
    return function([*lines, f"%sum = add {wide} %a, %b", store("%sum", wide)])


def many_stack_objects(size: int) -> str:
    lines = [f"%o{i} = alloca [3 x i32], addrspace(5)" for i in range(size)]
    return function(lines + [store(f"%o{i}", "ptr addrspace(5)") for i in range(size)])


def many_blocks(size: int) -> str:
    lines = []
    for i in range(size):
        lines += [
            f"%c{i} = icmp ugt i32 %v0, {100 + i}",
            f"br i1 %c{i}, label %then{i}, label %join{i}",
            f"then{i}:",
            f"%x{i} = and i32 %v0, {65536 + i % 5}",
            store(f"%x{i}"),
            f"br label %join{i}",
            f"join{i}:",
        ]
    return function(lines)


def copy_chain(size: int) -> str:
    """Machine IR, since instruction selection leaves no such chain."""
    copies = [f"    %{i + 1}:vgpr_32 = COPY %{i}" for i in range(size)]
    head = ["---", "name: f", "tracksRegLiveness: true", "body: |", "  bb.0:"]
    first = ["    liveins: $sgpr0", "    %0:sreg_32 = COPY $sgpr0"]
    return "\n".join([*head, *first, *copies, f"    S_ENDPGM 0, implicit %{size}", "...", ""])


SHAPES: dict[str, Callable[[int], str]] = {
    "a long block": long_block,
    "a constant with many users": many_users,
    "a long copy chain": copy_chain,
    "a long carry chain": carry_chain,
    "many stack objects": many_stack_objects,
    "many blocks": many_blocks,
}
