"""The declarations for ctypes, held against the headers by the C compiler."""

import ctypes
import re
import subprocess
from pathlib import Path

from tessera import _abi

HEADERS = Path(__file__).resolve().parents[2] / "src"

STRUCTS = {name: value for name, value in vars(_abi).items() if name.startswith("tsr_")}
CONSTANTS = {name: value for name, value in vars(_abi).items() if name.startswith("TSR_")}


def category(kind):
    """As __builtin_classify_type has it, which takes an array for a pointer and a bool for an integer."""
    if issubclass(kind, ctypes.Structure):
        return 12
    if issubclass(kind, (ctypes.Array, ctypes._Pointer, ctypes.c_void_p, ctypes.c_char_p)):
        return 5
    return 8 if kind in (ctypes.c_float, ctypes.c_double) else 1


def like(value, kind):
    return [
        f"sizeof({value}) == {ctypes.sizeof(kind)}",
        f"__builtin_classify_type({value}) == {category(kind)}",
    ]


def compile_claims(claims):
    lines = ["#include <tessera.h>", *(f'_Static_assert({claim}, "{claim}");' for claim in claims)]
    return subprocess.run(
        ["cc", "-std=c11", "-fsyntax-only", "-I", HEADERS, "-x", "c", "-"],
        input="\n".join(lines),
        text=True,
        capture_output=True,
    ).stderr


def test_structs_and_constants_are_those_of_the_headers():
    claims = [f"{name} == {value}" for name, value in CONSTANTS.items()]
    for name, struct in STRUCTS.items():
        claims.append(f"sizeof({name}) == {ctypes.sizeof(struct)}")
        for member, kind in struct._fields_:
            claims.append(f"offsetof({name}, {member}) == {getattr(struct, member).offset}")
            claims += like(f"(({name} *)0)->{member}", kind)
    assert compile_claims(claims) == ""
    assert "sizeof(tsr_error) == 1" in compile_claims(["sizeof(tsr_error) == 1"])


def test_prototypes_are_those_of_the_headers():
    text = "".join(path.read_text() for path in HEADERS.glob("tessera/*.h"))
    declared = {
        name: [result, *([] if parameters == "void" else parameters.split(","))]
        for result, name, parameters in re.findall(r"\nTSR_API ([\w *]+?)(tsr_\w+)\(([^)]*)\);", text)
    }
    claims = []
    for name, (result, *parameters) in _abi.PROTOTYPES.items():
        c_result, *c_parameters = declared[name]
        assert len(parameters) == len(c_parameters) and (result is None) == (c_result == "void "), name
        c_types = ["void *" if "[" in each else re.sub(r"\w+$", "", each) for each in c_parameters]
        for c_type, kind in zip([c_result, *c_types], [result, *parameters]):
            claims += like(f"*({' '.join(c_type.split())} *)0", kind) if kind else []
            if kind and issubclass(kind, ctypes._Pointer) and kind._type_.__name__ in STRUCTS:
                assert kind._type_.__name__ + " *" in c_type, name
    assert compile_claims(claims) == ""
