"""Functions that stress one dimension each, as LLVM IR or Machine IR of any size."""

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


def nested_ifs(size: int) -> str:
    lines = []
    for i in range(size):
        lines += [
            f"%v{i + 1} = load volatile i32, ptr addrspace(1) %p",
            f"%c{i} = icmp ugt i32 %v{i + 1}, {100 + i % 3}",
            f"br i1 %c{i}, label %then{i}, label %join{i}",
            f"then{i}:",
        ]
    for i in reversed(range(size)):
        lines += [store(str(65536 + i % 5)), f"br label %join{i}", f"join{i}:"]
    return function(lines)


def many_loops(size: int) -> str:
    """Loops that lanes leave at different times, each with a literal and an invariant compare."""
    lines = ["br label %exit0", "exit0:"]
    for i in range(size):
        lines += [
            f"br label %loop{i}",
            f"loop{i}:",
            f"%n{i} = phi i32 [%v{i}, %exit{i}], [%v{i + 1}, %loop{i}]",
            f"%k{i} = icmp ugt i32 %v0, {i}",
            f"%x{i} = select i1 %k{i}, i32 %n{i}, i32 {65536 + i % 5}",
            f"%v{i + 1} = mul i32 %x{i}, %n{i}",
            store(f"%v{i + 1}"),
            f"%c{i} = icmp ult i32 %v{i + 1}, %s0",
            f"br i1 %c{i}, label %loop{i}, label %exit{i + 1}",
            f"exit{i + 1}:",
        ]
    return function(lines)


def many_masks(size: int) -> str:
    """Each if has an else and a conjunction, and passes a boolean on to the next."""
    lines = ["%b0 = icmp ult i32 %v0, %s0"]
    for i in range(size):
        lines += [
            f"%v{i + 1} = load volatile i32, ptr addrspace(1) %p",
            f"%c{i} = icmp ugt i32 %v{i + 1}, {100 + i % 3}",
            f"%both{i} = and i1 %c{i}, %b{i}",
            f"br i1 %both{i}, label %then{i}, label %else{i}",
            f"then{i}:",
            store(str(65536 + i % 5)),
            f"%t{i} = icmp ult i32 %v{i + 1}, %s0",
            f"br label %join{i}",
            f"else{i}:",
            store("1.0", "float"),
            f"br label %join{i}",
            f"join{i}:",
            f"%b{i + 1} = phi i1 [%t{i}, %then{i}], [%b{i}, %else{i}]",
        ]
    return function(lines)


def refused_sharing(size: int) -> str:
    """Many users of a constant that is not worth sharing, behind one that needs a register."""
    lines = [store("1")]
    for i in range(size):
        lines += [
            f"%m{i} = mul i32 %v{i}, %v{i}",
            f"%c{i} = icmp ult i32 %m{i}, %s0",
            f"%z{i} = zext i1 %c{i} to i32",
            f"%v{i + 1} = xor i32 %m{i}, %z{i}",
        ]
    return function([*lines, store(f"%v{size}")])


def machine_function(run_pass: str, cpu: str, lines: list[str]) -> str:
    """For a shape that instruction selection does not leave. The first line names its pass."""
    head = [f"# -run-pass={run_pass}", "--- |"]
    head += [f'  define void @f() "target-cpu"="{cpu}" {{ ret void }}', "...", "---"]
    # The selector's broken carry chains read a flag that nothing has set.
    head += ["name: f", f"tracksRegLiveness: {str('carry' not in run_pass).lower()}"]
    head += ["body: |", "  bb.0:", "    liveins: $sgpr0, $vgpr0, $agpr0"]
    return "\n".join([*head, *(f"    {line}" for line in lines), "...", ""])


def copy_chain(size: int) -> str:
    copies = [f"%{i + 1}:vgpr_32 = COPY %{i}" for i in range(size)]
    lines = ["%0:sreg_32 = COPY $sgpr0", *copies, f"S_ENDPGM 0, implicit %{size}"]
    return machine_function("gcn-fold-operands", "gfx1030", lines)


def agpr_phis(size: int) -> str:
    """A loop of phis, each of a VGPR copy of an AGPR and of a value from the loop's body."""
    lines = []
    for i in range(size):
        lines += [f"%a{i}:agpr_32 = COPY $agpr0", f"%v{i}:vgpr_32 = COPY %a{i}"]
    lines += ["bb.1:"]
    lines += [f"%p{i}:vgpr_32 = PHI %v{i}, %bb.0, %n{i}, %bb.1" for i in range(size)]
    lines += [f"%n{i}:vgpr_32 = V_NOT_B32_e32 %p{i}, implicit $exec" for i in range(size)]
    return machine_function("gcn-fold-operands", "gfx90a", [*lines, "S_BRANCH %bb.1"])


def mixed_chains(size: int) -> str:
    """Scalar links, each followed by a vector link that looks for its carry in VCC."""
    flags = "implicit-def dead $vcc, implicit $vcc, implicit $exec"
    lines = ["%s:sreg_32 = COPY $sgpr0", "%v0:vgpr_32 = COPY $vgpr0"]
    for i in range(size):
        lines += [
            f"%s{i}:sreg_32 = S_ADD_U32 %s, 1, implicit-def dead $scc",
            f"%v{i + 1}:vgpr_32 = V_ADDC_U32_e32 %v0, %v{i}, {flags}",
        ]
    lines += [f"S_ENDPGM 0, implicit %v{size}"]
    return machine_function("gcn-lower-vector-carry", "gfx900", lines)


def loads_in_turn(size: int) -> str:
    """Allocated loads that go through one register, so that each waits for the one before."""
    lines = ["$vgpr1 = V_MOV_B32_e32 0, implicit $exec", "$sgpr1 = S_MOV_B32 0"]
    for _ in range(size):
        lines += [
            "$vgpr0 = V_ADD_U32_e32 4, $vgpr0, implicit $exec",
            "$vgpr2 = GLOBAL_LOAD_DWORD_SADDR $sgpr0_sgpr1, $vgpr0, 0, 0, implicit $exec",
            "$vgpr1 = V_XOR_B32_e32 $vgpr2, $vgpr1, implicit $exec",
        ]
    return machine_function("gcn-avoid-waits", "gfx1030", [*lines, "S_ENDPGM 0, implicit $vgpr1"])


def many_constants(size: int) -> str:
    """Each literal stands four times, a quarter of the function apart."""
    lines = []
    for i in range(4 * size):
        lines += [f"%x{i} = xor i32 %v{i}, {70001 + i % size}", f"%v{i + 1} = mul i32 %x{i}, %v{i}"]
    return function([*lines, store(f"%v{4 * size}")])


SHAPES: dict[str, Callable[[int], str]] = {
    "a long block": long_block,
    "a constant with many users": many_users,
    "a long copy chain": copy_chain,
    "many phis of AGPRs": agpr_phis,
    "many loads in turn": loads_in_turn,
    "a long carry chain": carry_chain,
    "many mixed carry chains": mixed_chains,
    "a constant not worth sharing": refused_sharing,
    "many stack objects": many_stack_objects,
    "many blocks": many_blocks,
    "many nested ifs": nested_ifs,
    "many loops": many_loops,
    "many lane masks": many_masks,
    "many shared constants": many_constants,
}
