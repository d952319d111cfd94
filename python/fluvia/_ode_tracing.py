"""Turns a Python function, or SymPy expressions, into the text of a model's equations.

The function is called once, on terms that write a line for each operation on them.
"""

from __future__ import annotations

import inspect
import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from ._core import InputError

_SAME_NAME = (
    "sign floor ceil trunc sqrt cbrt exp expm1 log log1p log2 log10 erf erfc sin cos tan sinh cosh tanh fabs"
)
_OF_ONE = {name: name + "({})" for name in _SAME_NAME.split()}
_INVERSES = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
# By the names of NumPy's functions.
_FORMULAS = _OF_ONE | {
    **{f"arc{name}": f"a{name}({{}})" for name in _INVERSES},
    **{name: name + "({}, {})" for name in ("arctan2", "hypot", "fmod")},
    "add": "{} + {}",
    "subtract": "{} - {}",
    "multiply": "{} * {}",
    "divide": "{} / {}",
    "floor_divide": "floor({} / {})",
    "remainder": "{} % {}",
    "power": "{} ** {}",
    "square": "{} ** 2",
    "negative": "-{}",
    "positive": "{}",
    "absolute": "abs({})",
    "minimum": "min({}, {})",
    "maximum": "max({}, {})",
    "heaviside": "where({0} == 0, {1}, {0} > 0)",
    "less": "{} < {}",
    "less_equal": "{} <= {}",
    "greater": "{} > {}",
    "greater_equal": "{} >= {}",
    "equal": "{} == {}",
    "not_equal": "{} != {}",
    **dict.fromkeys(("logical_and", "bitwise_and"), "{} and {}"),
    **dict.fromkeys(("logical_or", "bitwise_or"), "{} or {}"),
    **dict.fromkeys(("logical_not", "invert"), "not {}"),
    "where": "where({}, {}, {})",
    "clip": "clamp({}, {}, {})",
}
# By the names of SymPy's classes. A formula of two operands is applied to any more in turn.
_SYMPY_FORMULAS = _OF_ONE | {
    **{f"a{name}": f"a{name}({{}})" for name in _INVERSES},
    "Add": "{} + {}",
    "Mul": "{} * {}",
    "Pow": "{} ** {}",
    "Mod": "{} % {}",
    "Abs": "abs({})",
    "ceiling": "ceil({})",
    "atan2": "atan2({}, {})",
    "Min": "min({}, {})",
    "Max": "max({}, {})",
    "Heaviside": _FORMULAS["heaviside"],
    "StrictLessThan": "{} < {}",
    "LessThan": "{} <= {}",
    "StrictGreaterThan": "{} > {}",
    "GreaterThan": "{} >= {}",
    "Equality": "{} == {}",
    "Unequality": "{} != {}",
    "And": "{} and {}",
    "Or": "{} or {}",
    "Not": "not {}",
    "ITE": "where({}, {}, {})",
    "BooleanTrue": "1",
    "BooleanFalse": "0",
}


class _Lines:
    """The equations so far."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._from_sympy: dict[Any, _Term] = {}

    def term(self, formula: str, *operands: Any) -> _Term:
        text = formula.format(*map(self.text_of, operands))
        name = f"term.{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        return _Term(name, self)

    def text_of(self, value: Any) -> str:
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value.item()
        if isinstance(value, _Term):
            return value.name
        if hasattr(value, "free_symbols"):
            if value not in self._from_sympy:
                self._from_sympy[value] = self._translate(value)
            return self._from_sympy[value].name
        if not isinstance(value, numbers.Real | np.bool_):
            raise InputError(f"a model's formula cannot hold a {type(value).__name__}")
        number = float(value)
        if math.isfinite(number):
            return f"({number!r})"
        return "sqrt(-1)" if math.isnan(number) else f"({math.copysign(1, number)} * exp(1000))"

    def _translate(self, node: Any) -> _Term:
        if hasattr(node, "name") and [str(argument) for argument in node.args] in ([], ["t"]):
            return _Term(node.name, self)
        if getattr(node, "is_number", False):
            return self.term("{}", float(node))
        kind = type(node).__name__
        if kind == "Piecewise":
            result = self.term("{}", math.nan)
            for value, condition in reversed(node.args):
                result = self.term(_FORMULAS["where"], condition, value, result)
            return result
        if kind == "Mul" and (below := [1 / x for x in node.args if x.is_Pow and x.exp.is_negative]):
            # Only in a quotient is a removable 0 / 0 found.
            above = [x for x in node.args if not (x.is_Pow and x.exp.is_negative)]
            return self.term("{} / {}", node.func(*above), node.func(*below))
        if kind not in _SYMPY_FORMULAS:
            raise InputError(f"SymPy's {kind} is not supported in a model")
        formula = _SYMPY_FORMULAS[kind]
        if formula.count("{}") != 2:
            return self.term(formula, *node.args)
        result = self.term(formula, *node.args[:2])
        for operand in node.args[2:]:
            result = self.term(formula, result, operand)
        return result


class _Traced(np.lib.mixins.NDArrayOperatorsMixin):
    """Sends the operators, and NumPy's functions, to the lines."""

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *operands: Any, **options: Any) -> Any:
        out = options.pop("out", (None,))[0]
        if method == "__call__" and ufunc.__name__ != "matmul":
            result = _elementwise(ufunc.__name__, operands)
        else:
            result = _traced(getattr(ufunc, method)(*map(_plain, operands), **options))
        if not isinstance(out, np.ndarray):
            return result
        out[...] = _plain(result)
        return out

    def __array_function__(self, function: Any, types: Any, operands: Any, options: Any) -> Any:
        if function.__name__ in ("where", "clip"):
            return _elementwise(function.__name__, operands)
        # A function such as `stack` takes its arrays in a list.
        plain = [type(x)(map(_plain, x)) if isinstance(x, list | tuple) else _plain(x) for x in operands]
        return _traced(function(*plain, **{name: _plain(value) for name, value in options.items()}))


class _Term(_Traced):
    def __init__(self, name: str, lines: _Lines) -> None:
        self.name, self.lines = name, lines

    def __getattr__(self, name: str) -> Callable[[], _Term]:
        """NumPy calls a method such as `exp` on each object of a plain array."""
        if name not in _FORMULAS:
            raise AttributeError(name)
        return lambda: self.lines.term(_FORMULAS[name], self)

    def __bool__(self) -> NoReturn:
        raise InputError(
            "a model's function cannot branch on a variable; use numpy.where, minimum and maximum, & and |, "
            "and make the arrays that they take with numpy.stack, not numpy.array"
        )

    def __float__(self) -> NoReturn:
        raise InputError(
            "a model's variables are no floats; use NumPy's functions in place of math's, and return a list"
        )


class _Terms(np.ndarray[Any, Any]):
    """An array of terms."""

    __array_ufunc__ = _Traced.__array_ufunc__
    __array_function__ = _Traced.__array_function__  # type: ignore[assignment]


def _plain(value: Any) -> Any:
    if not isinstance(value, _Term):
        return np.asarray(value) if isinstance(value, _Terms) else value
    boxed = np.empty((), object)
    boxed[()] = value
    return boxed


def _traced(value: Any) -> Any:
    return value.view(_Terms) if isinstance(value, np.ndarray) and value.dtype == object else value


def _elementwise(function: str, operands: Sequence[Any]) -> Any:
    if function not in _FORMULAS:
        raise InputError(f"numpy.{function} is not supported in a model")
    arrays = np.broadcast_arrays(*(np.asarray(_plain(operand), object) for operand in operands))
    result = np.empty(arrays[0].shape, object)
    for index in np.ndindex(result.shape):
        values: list[Any] = [array[index] for array in arrays]
        term = next((value for value in values if isinstance(value, _Term)), None)
        result[index] = (
            getattr(np, function)(*values) if term is None else term.lines.term(_FORMULAS[function], *values)
        )
    return _traced(result) if result.ndim > 0 else result[()]


def _named(names: Sequence[str], lines: _Lines) -> _Terms:
    """An array of the terms of these names, which also gives any name's as an attribute or by a key."""

    class Named(_Terms):
        def __getattribute__(self, name: str) -> Any:
            # The model's names come before those of an array, such as T.
            if name in names or not (name.startswith("_") or hasattr(_Terms, name)):
                return _Term(name, lines)
            return super().__getattribute__(name)

        def __getitem__(self, key: Any) -> Any:
            return _Term(key, lines) if isinstance(key, str) else _traced(np.asarray(self)[key])

    terms = np.empty(len(names), object)
    terms[:] = [_Term(name, lines) for name in names]
    return terms.view(Named)


def name_of(key: Any) -> str:
    """That of a text, of a SymPy symbol x, or of x(t)."""
    return str(getattr(key, "name", key))


def _left_side(key: Any, states: Sequence[str]) -> str:
    """A state's name stands for its rate, and so does SymPy's x.diff(t)."""
    if getattr(key, "is_Derivative", False):
        if [str(variable) for variable in key.variables] != ["t"]:
            raise InputError(f"{key} is no first derivative by t; give each lower one a state of its own")
        return name_of(key.expr) + "'"
    return f"{name_of(key)}'" if name_of(key) in states else name_of(key)


def equations_of(
    model: Callable[..., Any] | Mapping[Any, Any], states: Sequence[str], inputs: Sequence[str]
) -> str:
    """`inputs` are the names of the parameters, the constants, the drivers and the noises."""
    lines = _Lines()
    results: Any = model
    if callable(model):
        further = list(inspect.signature(model).parameters.values())[2:]
        if all(each.name in inputs or each.default is not each.empty for each in further):
            arguments = {each.name: _Term(each.name, lines) for each in further if each.name in inputs}
            results = model(_Term("t", lines), _named(states, lines), **arguments)
        elif len(further) == 1 and inputs:
            results = model(_Term("t", lines), _named(states, lines), _named(inputs, lines))
        else:
            missing = ", ".join(each.name for each in further if each.name not in inputs)
            raise InputError(f"the model's function takes {missing}; give each in parameters or constants")
    if not isinstance(results, Mapping):
        rates = np.asarray(_plain(results), object).ravel()
        if len(rates) != len(states):
            raise InputError(
                f"the model's function returns {len(rates)} rates for {len(states)} initial values"
            )
        results = dict(zip(states, rates, strict=True))
    equations = []
    for key, value in results.items():
        side = _left_side(key, states)
        for formula in value if side == "0" and isinstance(value, list | tuple) else [value]:
            equations.append(f"{side} = {lines.text_of(formula)}")
    return "\n".join(equations + lines.lines)
