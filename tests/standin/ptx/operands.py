"""PTX's types and operands, as C."""

import re

C_TYPES = {"pred": "u8", "b8": "u8", "b16": "u16", "b32": "u32", "b64": "u64"}
C_TYPES |= {f"{sign}{width}": f"{sign}{width}" for sign in "us" for width in (8, 16, 32, 64)}
C_TYPES |= {"f32": "f32", "f64": "f64"}

# What an address in each space must be added to.
SPACES = {
    "global": "0",
    "const": "0",
    "shared": "REGION(shared_region)",
    "local": "REGION(local_region)",
    "param": "REGION(parameter_region)",
}
SPECIAL_REGISTERS = {
    "%tid.x": "t->member",
    "%ctaid.x": "t->group",
    "%nctaid.x": "t->groups",
    "%ntid.x": "t->size",
}
VARIABLE = (
    r"\.(?P<space>global|const|shared|local|param)\s+(?:\.align (?P<align>\d+)\s+)?"
    r"\.(?P<kind>\w+)\s+(?P<name>[\w$]+)(?:\[(?P<count>\d*)\])?"
)


def bits(kind):
    return 8 if kind == "pred" else int(kind[1:])


def bytes_of(variable):
    """Of a match of VARIABLE. An array without a length gets its bytes at the launch."""
    return bits(variable["kind"]) // 8 * int(1 if variable["count"] is None else variable["count"] or 0)


def identifier(name):
    return name.replace("%", "r_").replace("$", "_")


def is_float(kind):
    return kind[0] == "f"


def reinterpreted(text, have, wanted):
    """PTX lets a register of bits hold a floating-point number, and the other way round."""
    if is_float(have) == is_float(wanted):
        return text
    return f"to_f{bits(wanted)}({text})" if is_float(wanted) else f"from_f{bits(have)}({text})"


class Operands:
    """The names that one function knows."""

    def __init__(self, symbols):
        self.symbols = dict(symbols)  # A variable's address within its space.
        self.slots = {}  # The size of each parameter of a call, which is an array of C.
        self.registers = {}  # The type of each register, or of a numbered family as "%r<".
        self.frame_bytes = 0

    def take_local(self, size):
        """Returns the address of so many bytes of local memory."""
        address = f"frame+{self.frame_bytes}"
        self.frame_bytes += size + -size % 64
        return address

    def kind_of(self, register):
        return self.registers.get(register) or self.registers.get(register.rstrip("0123456789") + "<")

    def read(self, word, kind):
        cast = f"({C_TYPES[kind]})"
        if word[0] == "!":
            return "!" + self.read(word[1:], kind)
        if word in SPECIAL_REGISTERS or word in self.symbols:
            return f"{cast}({SPECIAL_REGISTERS.get(word) or self.symbols[word]})"
        if re.match(r"0[fd][0-9A-F]{8}", word):
            return cast + reinterpreted(f"0x{word[2:]}UL", "b64", kind)
        if have := self.kind_of(word):
            return cast + reinterpreted(identifier(word), have, kind)
        return f"{cast}({int(word.rstrip('U'), 0) % 2**64}UL)"

    def write(self, word, kind, value):
        if word == "_":
            return ""
        return f"{identifier(word)}={reinterpreted(f'({C_TYPES[kind]})({value})', kind, self.kind_of(word))};"
