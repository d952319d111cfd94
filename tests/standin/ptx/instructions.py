"""The instructions that compute or move data, each as a statement of C. An unknown one raises KeyError."""

import re

from operands import C_TYPES, SPACES, bits, is_float

COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
COMPARISONS |= {"lo": "<", "ls": "<=", "hi": ">", "hs": ">="}
OPERATORS = {"add": "+", "sub": "-", "div": "/", "rem": "%", "and": "&", "or": "|", "xor": "^"}
ROUNDINGS = {"rni": "rint", "rzi": "trunc", "rmi": "floor", "rpi": "ceil"}
DIRECTIONS = {"rz": "FE_TOWARDZERO", "rm": "FE_DOWNWARD", "rp": "FE_UPWARD"}
TESTS = {"finite": "isfinite", "infinite": "isinf", "notanumber": "isnan", "normal": "isnormal"}

# A, B and C are the operands, and a name in lower case is a function of C's library.
FLOAT_FORMS = {
    "add": "A+B",
    "sub": "A-B",
    "mul": "A*B",
    "div": "A/B",
    "neg": "-A",
    "rcp": "1/A",
    "abs": "fabs(A)",
    "sqrt": "sqrt(A)",
    "rsqrt": "1/sqrt(A)",
    "ex2": "exp2(A)",
    "lg2": "log2(A)",
    "sin": "sin(A)",
    "cos": "cos(A)",
    "tanh": "tanh(A)",
    "min": "fmin(A,B)",
    "max": "fmax(A,B)",
    "copysign": "copysign(B,A)",
    "fma": "fma(A,B,C)",
    "mad": "fma(A,B,C)",
}
AS_FUSED = {"fma": "A,B,C", "add": "A,1,B", "sub": "A,1,-B", "mul": "A,B,0"}


def access(names, operation, flags, words):
    kind = flags[-1]
    place, values = (words[1], words[0]) if operation == "ld" else words
    base, _, offset = place.strip("[]").partition("+")
    values = values.strip("{}").split(",")
    if base in names.slots:
        pointer = f"{base}+{offset or 0}"
    elif "param" in flags and base in names.symbols:
        pointer = f"t->parameters+{names.symbols[base]}+{offset or 0}"
    else:
        space = next((SPACES[flag] for flag in flags if flag in SPACES), "0")
        address = f"{space}+{names.read(base, 'u64')}+({offset or 0})"
        pointer = f"standin_access(t,{address},{len(values) * bits(kind) // 8},__LINE__)"
    if operation == "ld":
        moves = [names.write(value, kind, f"p[{k}]") for k, value in enumerate(values)]
    else:
        moves = [f"p[{k}]={names.read(value, kind)};" for k, value in enumerate(values)]
    return f"{{{C_TYPES[kind]}* p=({C_TYPES[kind]}*)({pointer});{''.join(moves)}}}"


def convert(names, _, flags, words):
    wanted, have = (flag for flag in flags if flag in C_TYPES)
    value = names.read(words[1], have)
    for flag in ROUNDINGS.keys() & flags:
        value = f"__builtin_{ROUNDINGS[flag]}({value})"
    if is_float(have) and not is_float(wanted):
        signed = wanted[0] == "s"
        top = 2 ** (bits(wanted) - signed)
        value = f"SATURATE({value},{C_TYPES[wanted]},{-top if signed else 0}.0,{top}.0,{top - 1}UL)"
    elif "sat" in flags:
        value = f"__builtin_fmin(__builtin_fmax({value},0),1)"
    return names.write(words[0], wanted, value)


def convert_address(names, _, flags, words):
    sign = "-" if "to" in flags else "+"
    return names.write(words[0], "u64", names.read(words[1], "u64") + sign + SPACES[flags[-2]])


def move(names, _, flags, words):
    kind, (target, source) = flags[-1], words
    if "{" in target:
        parts = target.strip("{}").split(",")
        width, whole = bits(kind) // len(parts), names.read(source, kind)
        return "".join(
            names.write(part, f"b{width}", f"{whole}>>{width * k}") for k, part in enumerate(parts)
        )
    if "{" in source:
        parts = source.strip("{}").split(",")
        width = bits(kind) // len(parts)
        shifted = (f"(u64){names.read(part, f'b{width}')}<<{width * k}" for k, part in enumerate(parts))
        return names.write(target, kind, "|".join(shifted))
    if source in names.slots:  # To take a parameter's address copies it to the stack.
        address = names.take_local(names.slots[source])
        copy = f"__builtin_memcpy(t->local+{address},{source},{names.slots[source]});"
        return copy + names.write(target, kind, address)
    return names.write(target, kind, names.read(source, kind))


def select(names, _, flags, words):
    kind = flags[-1]
    a, b = (names.read(word, kind) for word in words[1:3])
    return names.write(words[0], kind, f"{names.read(words[3], 'pred')}?{a}:{b}")


def compare(names, _, flags, words):
    test, kind = flags[0], flags[-1]
    a, b = (names.read(word, kind) for word in words[1:])
    unordered = f"__builtin_isunordered({a},{b})"
    if test in ("nan", "num"):
        value = unordered if test == "nan" else "!" + unordered
    elif test.endswith("u"):
        value = f"{unordered}||{a}{COMPARISONS[test[:2]]}{b}"
    elif test == "ne" and is_float(kind):
        value = f"{a}<{b}||{a}>{b}"
    else:
        value = a + COMPARISONS[test] + b
    return names.write(words[0], "pred", value)


def classify(names, _, flags, words):
    return names.write(words[0], "pred", f"!!__builtin_{TESTS[flags[0]]}({names.read(words[1], flags[-1])})")


def insert_bits(names, _, flags, words):
    kind = flags[-1]
    field, into = (names.read(word, kind) for word in words[1:3])
    at, length = (names.read(word, "u32") for word in words[3:])
    mask = f"((((u128)1<<{length})-1)<<{at})"
    return names.write(words[0], kind, f"({into}&~{mask})|(((u128){field}<<{at})&{mask})")


def with_carry(names, operation, flags, words):
    kind = flags[-1]
    n = bits(kind)
    a, b, *c = (names.read(word, kind) for word in words[1:])
    if operation.startswith("mad"):
        a, b = f"(u{n})(({kind[0]}{2 * n}){a}*{b}>>{n if 'hi' in flags else 0})", c[0]
    sign = "-" if operation.startswith("sub") else "+"
    total = f"(u{2 * n})(u{n}){a}{sign}(u{n}){b}{sign}{'carry' if operation.endswith('c') else 0}"
    keep = f"carry=sum>>{n}&1;" if "cc" in flags else ""
    return f"{{u{2 * n} sum={total};{names.write(words[0], kind, 'sum')}{keep}}}"


def integer(names, operation, flags, words):
    kind = flags[-1]
    n = bits(kind)
    a, b, c = ([names.read(word, kind) for word in words[1:]] + ["", ""])[:3]
    wide = f"{'s' if kind[0] == 's' else 'u'}{2 * n}"
    if "wide" in flags:
        addend = f"+{names.read(words[3], wide)}" if c else ""
        return names.write(words[0], wide, f"({wide}){a}*{b}{addend}")
    if operation in ("mul", "mad"):
        product = f"(({wide}){a}*{b}>>{n})" if "hi" in flags else f"{a}*{b}"
        value = f"{product}+{c or 0}"
    elif operation in ("shl", "shr"):
        value = f"({wide}){a}{'<<' if operation == 'shl' else '>>'}LEAST({names.read(words[2], 'u32')},{n})"
    elif operation in ("div", "rem"):
        value = f"{b}==0?-1:{a}{OPERATORS[operation]}{b}"
    elif operation in OPERATORS:
        value = a + OPERATORS[operation] + b
    else:
        value = {
            "min": f"LEAST({a},{b})",
            "max": f"{a}>{b}?{a}:{b}",
            "neg": "-" + a,
            "abs": f"{a}<0?-{a}:{a}",
            "not": ("!" if kind == "pred" else "~") + a,
            "clz": f"{a}?__builtin_clzl({a})-{64 - n}:{n}",
            "popc": f"__builtin_popcountl({a})",
            "bfe": f"({C_TYPES[kind]})({a}<<({n}-{b}-{c}))>>({n}-{c})",
            "prmt": f"permute({a},{b},{c})",
            "shf": f"((u64){b}<<32|{a})" + (f"<<({c}&31)>>32" if "l" in flags else f">>({c}&31)"),
        }[operation]
    return names.write(words[0], kind, value)


def floating(names, operation, flags, words):
    kind = flags[-1]
    if direction := DIRECTIONS.keys() & flags:
        form = f"directed_{kind}({AS_FUSED[operation]},{DIRECTIONS[direction.pop()]})"
    else:
        form = re.sub(
            r"[a-z]\w+", r"__builtin_\g<0>" + ("f" if kind == "f32" else ""), FLOAT_FORMS[operation]
        )
    operands = dict(zip("ABC", (names.read(word, kind) for word in words[1:]), strict=False))
    return names.write(words[0], kind, re.sub(r"\b[ABC]\b", lambda letter: operands[letter[0]], form))


BY_NAME = {
    "ld": access,
    "st": access,
    "cvt": convert,
    "cvta": convert_address,
    "mov": move,
    "selp": select,
    "setp": compare,
    "testp": classify,
    "bfi": insert_bits,
    "addc": with_carry,
    "subc": with_carry,
    "madc": with_carry,
}


def translate(names, operation, flags, words):
    if operation in BY_NAME:
        kind_of_work = BY_NAME[operation]
    elif "cc" in flags:
        kind_of_work = with_carry
    else:
        kind_of_work = floating if is_float(flags[-1]) else integer
    return kind_of_work(names, operation, flags, words)
