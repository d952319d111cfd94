"""One function of PTX, as one of C: its parameters, its declarations and its flow of control."""

import re

import instructions
from operands import C_TYPES, VARIABLE, Operands, bytes_of, identifier


class Function:
    def __init__(self, name, parameters, is_kernel, symbols):
        self.name = name
        self.is_kernel = is_kernel
        self.names = Operands(symbols)
        self.shared_bytes = 0
        self.has_barriers = False
        self.sizes, self.offsets = [], []
        offset = 0
        for parameter in re.finditer(VARIABLE, parameters):
            size = bytes_of(parameter)
            offset += -offset % int(parameter["align"] or size)
            if is_kernel:
                self.names.symbols[parameter["name"]] = str(offset)
            else:
                self.names.slots[parameter["name"]] = size
            self.sizes.append(size)
            self.offsets.append(offset)
            offset += size
        arguments = ["Thread* restrict t", *(f"u8* {slot}" for slot in self.names.slots)]
        self.head = f"static void {identifier(name)}({','.join(arguments)})"

    def define(self, body, most_threads):
        self.used_registers = set(re.findall(r"%\w+", body))
        lines = []
        for token in re.findall(r"\s*([{}]|[\w$]+:|[^;]+);?", body.strip()):
            if token in "{}":
                lines.append(token)
            elif token.endswith(":"):
                lines.append(identifier(token) + ";")
            else:
                try:
                    lines.append(self.statement(token))
                except (KeyError, ValueError, TypeError) as error:
                    raise SystemExit(f"the stand-in cannot translate `{token}`: {error!r}") from error
        opening = f"{self.head}{{u32 carry=0,frame=t->stack;t->stack+={self.names.frame_bytes};"
        return "\n".join([opening, *lines, "}", self.entry(most_threads) if self.is_kernel else ""])

    def entry(self, most_threads):
        numbers = [self.shared_bytes, most_threads, int(self.has_barriers), len(self.sizes)]
        lists = ["{" + ",".join(map(str, values)) + "}" for values in (self.sizes, self.offsets)]
        return f"Entry {self.name}_entry={{{','.join([self.name, *map(str, numbers), *lists])}}};"

    def statement(self, text):
        if registers := re.match(r"\.reg\s+\.(\w+)\s+(.*)", text, re.S):
            return "".join(self.declare_register(registers[1], name) for name in registers[2].split(","))
        if variable := re.match(VARIABLE, text):
            return self.declare_variable(variable)
        if text.startswith(".pragma"):
            return ""
        guard, name, rest = re.match(r"(?:@(\S+)\s+)?(\S+)\s*(.*)", text, re.S).groups()
        operation, *flags = name.split(".")
        words = re.findall(r"\{[^}]*\}|\([^)]*\)|[^,]+", re.sub(r"\s", "", rest))
        code = self.control(operation, flags, words) or instructions.translate(
            self.names, operation, flags, words
        )
        return f"if({self.names.read(guard, 'pred')}){{{code}}}" if guard else code

    def declare_register(self, kind, name):
        stem, family, count = name.strip().rstrip(">").partition("<")
        self.names.registers[stem + family] = kind
        members = [stem + str(k) for k in range(int(count))] if family else [stem]
        wanted = [identifier(member) for member in members if not family or member in self.used_registers]
        return f"{C_TYPES[kind]} {','.join(wanted)};" if wanted else ""

    def declare_variable(self, variable):
        name, size = variable["name"], bytes_of(variable)
        if variable["space"] == "param":
            self.names.slots[name] = size
            return f"u8 {name}[{size}] __attribute__((aligned(16)));"
        if variable["space"] == "shared":
            self.names.symbols[name] = str(self.shared_bytes)
            self.shared_bytes += size + -size % 16
        else:
            self.names.symbols[name] = self.names.take_local(size)
        return ""

    def control(self, operation, flags, words):
        """None for an instruction that leaves the flow of control alone."""
        if operation == "bra":
            return f"goto {identifier(words[0])};"
        if operation in ("ret", "exit"):
            return "{t->stack=frame;return;}"
        if operation == "trap":
            return 'standin_fault("a trap",0);'
        if operation in ("bar", "barrier") and flags[0] == "sync":
            self.has_barriers = True
            return "standin_barrier(__LINE__);"
        if operation == "call":
            callee = next(word for word in words if word[0] != "(")
            slots = [word.strip("()") for word in words if word[0] == "(" and word != "()"]
            return f"{identifier(callee)}({','.join(['t', *slots])});"
        return None
