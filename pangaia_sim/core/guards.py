"""Checks written into the kernels of a game file, since compiled code makes none of its own.

Without them a wrong index would corrupt memory, a division by zero would give a number, and an
endless loop would not hear Ctrl-C.
"""

from __future__ import annotations

import ast
import copy
from typing import Any

from pangaia_sim.core.compiled.jit import kernel
from pangaia_sim.core.contract import MAX_ACTIONS
from pangaia_sim.core.mistakes import refusing
from pangaia_sim.core.records import Array

MAX_LOOPS = 10_000_000
DECORATORS = {"kernel", "inline_kernel"}


def guard(tree: ast.Module, file: str) -> dict[str, Any]:
    """Change the kernels in a file's tree, and return the globals that they now need."""
    writer = _Writer(file)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and DECORATORS & set(map(_name, node.decorator_list)):
            node.body = writer.generic_visit(ast.Module(node.body, [])).body  # type: ignore[attr-defined]
    ast.fix_missing_locations(tree)
    refuse = refusing(list(writer.messages))

    @kernel
    def below(value: int, limit: int, message: int) -> int:
        if not 0 <= value < limit:
            refuse(message)
        return value

    @kernel
    def divisor(value: Any, message: int) -> Any:
        if value == 0:
            refuse(message)
        return value

    @kernel
    def stocked(pile: Array, message: int) -> None:
        cards = 0
        for kind in range(len(pile)):
            cards += pile[kind]
        if cards <= 0:
            refuse(message)

    return {
        "__refuse__": refuse,
        "__below__": below,
        "__divisor__": divisor,
        "__stocked__": stocked,
    }


def _name(function: ast.expr) -> str:
    return ast.unparse(function).rpartition(".")[2]


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _tested(value: ast.expr, test: ast.expr) -> ast.expr:
    pair = ast.Tuple([value, test], ast.Load())
    return ast.Subscript(pair, ast.Constant(0), ast.Load())


def _constant(node: ast.expr) -> Any:
    try:
        return ast.literal_eval(node)
    except ValueError:
        return None


def _has_call(node: ast.expr) -> bool:
    return any(isinstance(part, ast.Call) for part in ast.walk(node))


def _alike(items: ast.expr) -> ast.expr:
    """Return what has the shape of `items` and rolls no die: `s.rows[0]` for `s.rows[roll()]`."""
    items = copy.deepcopy(items)
    for node in ast.walk(items):
        if isinstance(node, ast.Subscript):
            indices = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            for axis, index in enumerate(indices):
                if _has_call(index) and not isinstance(index, ast.Slice):
                    indices[axis] = ast.Constant(0)
            node.slice = node.slice if isinstance(node.slice, ast.Tuple) else indices[0]
    return items


class _Writer(ast.NodeTransformer):
    def __init__(self, file: str) -> None:
        self.file = file
        self.messages: dict[str, int] = {}

    def message(self, node: Any, fault: str) -> ast.expr:
        text = f"{self.file}, line {node.lineno}: {fault}"
        return ast.Constant(self.messages.setdefault(text, len(self.messages)))

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        message = self.message(node, f"the index is outside {ast.unparse(node.value)}")
        items = _alike(node.value)
        self.generic_visit(node)
        # A call can return no array but only a tuple, whose indices the compiler checks.
        if isinstance(node.slice, ast.Slice) or isinstance(items, ast.Call):
            return node
        if isinstance(node.slice, ast.Tuple):
            for axis, index in enumerate(node.slice.elts):
                if not isinstance(index, ast.Slice):
                    shape = ast.Attribute(items, "shape", ast.Load())
                    size = ast.Subscript(shape, ast.Constant(axis), ast.Load())
                    node.slice.elts[axis] = _call("__below__", index, size, message)
        elif isinstance(index := _constant(node.slice), int):
            # It stays a constant, which may count from the end, or pick from a mixed tuple.
            reach = ast.Constant(max(index, ~index))
            test = _call("__below__", reach, _call("len", items), message)
            node.value = _tested(node.value, test)
        else:
            node.slice = _call("__below__", node.slice, _call("len", items), message)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        calls = any(map(_has_call, node.args))
        self.generic_visit(node)
        if _name(node.func) == "allow" and len(node.args) == 2:
            message = self.message(node, "the game has no such action")
            node.args[1] = _call("__below__", node.args[1], ast.Constant(MAX_ACTIONS), message)
        elif ast.unparse(node.func) == "kit.draw" and len(node.args) == 2 and not calls:
            test = _call("__stocked__", node.args[1], self.message(node, "the pile is empty"))
            node.args[1] = _tested(node.args[1], test)
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        node.right = self.operand(node, node.right)
        return node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        node.value = self.operand(node, node.value)
        return node

    def operand(self, node: ast.BinOp | ast.AugAssign, right: ast.expr) -> ast.expr:
        if isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod) and not _constant(right):
            return _call("__divisor__", right, self.message(node, "division by zero"))
        return right

    def visit_While(self, node: ast.While) -> ast.stmt:
        self.generic_visit(node)
        if node.orelse:  # That would need a place of its own in the loop below.
            return node
        message = self.message(node, f"this loop has not ended after {MAX_LOOPS:,} turns")
        leave = ast.If(ast.UnaryOp(ast.Not(), node.test), [ast.Break()], [])
        turns = _call("range", ast.Constant(MAX_LOOPS))
        refuse = ast.Expr(_call("__refuse__", message))
        loop = ast.For(ast.Name("__turn__", ast.Store()), turns, [leave, *node.body], [refuse])
        return ast.copy_location(loop, node)
