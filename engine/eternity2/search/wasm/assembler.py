"""Just enough of the WebAssembly binary format: 32-bit integers, one memory, structured control flow."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

PAGE = 65536
_I32, _VOID, _END = b"\x7f", b"\x40", b"\x0b"
_LOADS = {1: b"\x2d", 2: b"\x2f", 4: b"\x28", 8: b"\x29"}
_STORES = {1: b"\x3a", 2: b"\x3b", 4: b"\x36", 8: b"\x37"}


def unsigned(value: int) -> bytes:
    """LEB128."""
    out = bytearray()
    while value > 0x7F:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes(out + bytes([value]))


def signed(value: int) -> bytes:
    out = bytearray()
    while not -0x40 <= value < 0x40:
        out.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes(out + bytes([value & 0x7F]))


def _binary(opcode: int) -> Callable[["Expr", "Value"], "Expr"]:
    return lambda left, right: Expr(left.code + _code(right) + bytes([opcode]))


class Expr:
    """Code that leaves one value on the stack. Comparisons are signed."""

    def __init__(self, code: bytes) -> None:
        self.code = code

    __add__, __sub__, __mul__ = _binary(0x6A), _binary(0x6B), _binary(0x6C)
    __and__, __or__, __xor__, __rshift__ = _binary(0x71), _binary(0x72), _binary(0x73), _binary(0x76)
    eq, ne, lt, gt, le, ge = (_binary(opcode) for opcode in (0x46, 0x47, 0x48, 0x4A, 0x4C, 0x4E))

    def is_zero(self) -> "Expr":
        return Expr(self.code + b"\x45")


class Local(Expr):
    def __init__(self, index: int) -> None:
        self.index = unsigned(index)
        super().__init__(b"\x20" + self.index)


Value = Expr | int


def _code(value: Value) -> bytes:
    return value.code if isinstance(value, Expr) else b"\x41" + signed((value + 2**31) % 2**32 - 2**31)


def load(offset: int, base: Value = 0, size: int = 4) -> Expr:
    """The unsigned value at `base + offset`. One of size 8 is only good for `store` to copy."""
    return Expr(_code(base) + _LOADS[size] + b"\0" + unsigned(offset))


def select(condition: Value, yes: Value, no: Value) -> Expr:
    return Expr(_code(yes) + _code(no) + _code(condition) + b"\x1b")


def call(index: int, *arguments: Value) -> Expr:
    return Expr(b"".join(map(_code, arguments)) + b"\x10" + unsigned(index))


class Function:
    """A function from `parameters` integers to one. Blocks are known by label, the depth at which they opened."""

    def __init__(self, name: str, parameters: int) -> None:
        self.name = name
        self.parameters = [Local(index) for index in range(parameters)]
        self._locals = 0
        self._code = bytearray()
        self._depth = 0
        self._rare_branches: list[int] = []

    def local(self) -> Local:
        self._locals += 1
        return Local(len(self.parameters) + self._locals - 1)

    def set(self, local: Local, value: Value) -> None:
        self._code += _code(value) + b"\x21" + local.index

    def store(self, offset: int, value: Value, base: Value = 0, size: int = 4) -> None:
        self._code += _code(base) + _code(value) + _STORES[size] + b"\0" + unsigned(offset)

    def zero(self, start: Value, length: Value) -> None:
        self._code += _code(start) + _code(0) + _code(length) + b"\xfc\x0b\0"

    def do(self, value: Expr) -> None:
        self._code += value.code + b"\x1a"

    def finish(self, value: Value) -> None:
        self._code += _code(value) + b"\x0f"

    def open_block(self) -> int:
        """A jump to this label goes to the block's end."""
        return self._open(b"\x02")

    def open_loop(self) -> int:
        """A jump to this label goes to the loop's start; reaching its end leaves it."""
        return self._open(b"\x03")

    def close(self) -> None:
        self._code += _END
        self._depth -= 1

    @contextmanager
    def loop(self) -> Iterator[int]:
        yield self.open_loop()
        self.close()

    @contextmanager
    def block(self) -> Iterator[int]:
        yield self.open_block()
        self.close()

    @contextmanager
    def when(self, condition: Expr, rarely: bool = False) -> Iterator[None]:
        """`rarely` asks the compiler to move the block out of the way of the usual path."""
        if rarely:
            self._rare_branches.append(len(self._code) + len(condition.code))
        self._open(condition.code + b"\x04")
        yield
        self.close()

    def jump(self, label: int, condition: Expr | None = None) -> None:
        self._code += (b"\x0c" if condition is None else condition.code + b"\x0d") + unsigned(self._depth - label)

    def _open(self, opcode: bytes) -> int:
        self._code += opcode + _VOID
        self._depth += 1
        return self._depth

    def _declarations(self) -> bytes:
        return _vector([unsigned(self._locals) + _I32])

    def body(self) -> bytes:
        return _sized(self._declarations() + self._code + b"\0" + _END)

    def hints(self) -> bytes:
        return _vector([unsigned(len(self._declarations()) + offset) + b"\1\0" for offset in self._rare_branches])


def _sized(data: bytes) -> bytes:
    return unsigned(len(data)) + data


def _vector(items: Sequence[bytes]) -> bytes:
    return unsigned(len(items)) + b"".join(items)


def module(functions: Sequence[Function], memory_bytes: int) -> bytes:
    """A module that exports every function by its name, and a memory of fixed size as `memory`."""
    pages = unsigned(-(-memory_bytes // PAGE))
    exports = [_sized(f.name.encode()) + b"\0" + unsigned(index) for index, f in enumerate(functions)]
    sections = {
        1: [b"\x60" + _vector([_I32] * len(f.parameters)) + _vector([_I32]) for f in functions],
        3: [unsigned(index) for index in range(len(functions))],
        5: [b"\1" + pages + pages],
        7: [*exports, _sized(b"memory") + b"\2\0"],
        0: [unsigned(index) + f.hints() for index, f in enumerate(functions)],
        10: [f.body() for f in functions],
    }
    names = {0: _sized(b"metadata.code.branch_hint")}
    return b"\0asm\1\0\0\0" + b"".join(
        bytes([number]) + _sized(names.get(number, b"") + _vector(items)) for number, items in sections.items()
    )
