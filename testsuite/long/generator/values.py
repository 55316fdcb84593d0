"""The types that generated functions take and return."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ValueType:
    name: str
    _value_format: str
    _checksum_format: str = "(u64)({})"

    def format_value(self, number):
        """A value of this type from an unsigned expression, which is evaluated once."""
        return self._value_format.format(number)

    def format_checksum(self, value):
        """A u64 from an expression of this type, which is evaluated once."""
        return self._checksum_format.format(value)


TYPES = (
    *(ValueType(name, f"({name})({{}})")
      for name in ("signed char", "unsigned char", "short", "unsigned short", "int", "u32")),
    ValueType("bool", "(bool)(({}) & 1)"),
    ValueType("u64", "(({}) * 0x100000003ull)"),
    *(ValueType(name, f"({name})(({{}}) & 4095)") for name in ("float", "double", "long double")),
    ValueType("pair", "make_pair({})", "fold_pair({})"),
    ValueType("big", "make_big({})", "fold_big({})"),
    ValueType("const char *", '("abcdefgh" + ({}) % 8)', "(u64)*({})"),
)


@dataclass(frozen=True)
class Signature:
    result: ValueType | None
    parameters: tuple
    variadic: bool = False

    @classmethod
    def draw_signature(cls, rng, variadic=False):
        result = None if rng.random() < 0.15 else rng.choice(TYPES)
        return cls(result, tuple(rng.choices(TYPES, k=rng.choice((0, 1, 1, 2, 3, 8)))), variadic)

    def format_head(self, name):
        parameters = [f"{kind.name} a{index}" for index, kind in enumerate(self.parameters)]
        parameters += ["int extra", "..."] * self.variadic
        result = self.result.name if self.result else "void"
        return f"{result} {name}({', '.join(parameters) or 'void'})"

    def format_body(self, scenario, start, has_effect=True):
        """Statements that compute the result from `start` and every argument."""
        lines = [f"u64 sum = {start};"]
        lines.append(" ".join(f"sum = sum * 31 + {kind.format_checksum(f'a{index}')};"
                              for index, kind in enumerate(self.parameters)))
        if self.variadic:
            lines += ["__builtin_va_list rest;",
                      "__builtin_va_start(rest, extra);",
                      "sum += (u64)__builtin_va_arg(rest, double);",
                      "while (extra--) sum = sum * 7 + __builtin_va_arg(rest, u32);",
                      "__builtin_va_end(rest);"]
        value = scenario.make_arithmetic("sum")
        if not self.result:
            return [*lines, f"record({value});"]
        return [*lines, "record(sum); " * has_effect + f"return {self.result.format_value(value)};"]

    def format_call(self, callee):
        """A call whose arguments come from the variable `x`."""
        arguments = [
            kind.format_value(f"x >> {index}") for index, kind in enumerate(self.parameters)
        ]
        arguments += ["(int)(x % 3)", "(double)(x & 63)", "x", "~x"] * self.variadic
        return f"{callee}({', '.join(arguments)})"

    def format_traced_call(self, call):
        """A statement that makes the call and traces its result."""
        return f"record({self.result.format_checksum(call)});" if self.result else f"{call};"
