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
    """One wide add whose limbs are in turn scalar, uniform in VGPRs, and divergent. Each is stored
    at once, since the register allocator would take minutes over a sum that is live as a whole."""
    add = "call {i32, i1} @llvm.uadd.with.overflow.i32"
    lines = [
        "%c0 = icmp ugt i32 %s0, 7",
        "%f = uitofp i32 %s0 to float",
        "%u0 = bitcast float %f to i32",
    ]
    for i in range(size):
        lines += [
            f"%a{i} = xor i32 %{'suv'[3 * i // size]}0, {1000 + i}",
            f"%first{i} = {add}(i32 %a{i}, i32 %s0)",
            f"%t{i} = extractvalue {{i32, i1}} %first{i}, 0",
            f"%x{i} = extractvalue {{i32, i1}} %first{i}, 1",
            f"%in{i} = zext i1 %c{i} to i32",
            f"%second{i} = {add}(i32 %t{i}, i32 %in{i})",
            f"%sum{i} = extractvalue {{i32, i1}} %second{i}, 0",
            f"%y{i} = extractvalue {{i32, i1}} %second{i}, 1",
            f"%c{i + 1} = or i1 %x{i}, %y{i}",
            store(f"%sum{i}"),
        ]
    return function(lines)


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


def agpr_phis(size: int) -> str:
    """Machine IR: one block of phis, each of a VGPR copy of an AGPR."""
    head = ["--- |", '  define void @f() "target-cpu"="gfx90a" { ret void }', "...", "---"]
    head += ["name: f", "tracksRegLiveness: true", "body: |", "  bb.0:", "    liveins: $agpr0"]
    copies = [f"    %a{i}:agpr_32 = COPY $agpr0\n    %v{i}:vgpr_32 = COPY %a{i}" for i in range(size)]
    phis = [f"    %p{i}:vgpr_32 = PHI %v{i}, %bb.0" for i in range(size)]
    users = [f"    S_NOP 0, implicit %p{i}" for i in range(size)]
    return "\n".join([*head, *copies, "  bb.1:", *phis, *users, "    S_ENDPGM 0", "...", ""])


SHAPES: dict[str, Callable[[int], str]] = {
    "a long block": long_block,
    "a constant with many users": many_users,
    "a long copy chain": copy_chain,
    "many phis of AGPRs": agpr_phis,
    "a long carry chain": carry_chain,
    "many stack objects": many_stack_objects,
    "many blocks": many_blocks,
}
