"""What a script's own words say about a number: its name, and whether it is only scaffolding."""

import re
from collections.abc import Collection, Iterator
from itertools import islice, takewhile
from pathlib import PurePosixPath
from typing import NamedTuple

from tree_sitter import Node

from viewer.sources.omnigrid.knobs.numerals import Numeral, operator, parts, source

MARK = "▸"

_FUNCTIONS = ("function_declaration", "function_definition")
_SMALL_HELPER = 400  # characters, without comments and spaces
_HELPER_CONSTANTS = {-1, 0, 0.5, 1, 2, 3}
_CONTEXT = 28  # characters on each side of a number in its title
_COMMENT = re.compile(r"--\[(=*)\[.*?\]\1\]|--[^\n]*", re.DOTALL)
_NOISE = r"noise[23]\((?:[^()]|\([^()]*\))*\)"
_HALF, _ONE, _TWO, _THREE = r"0?\.50*", r"1(?:\.0*)?", r"2(?:\.0*)?", r"3(?:\.0*)?"
_IDIOM = re.compile(
    "|".join(
        [
            rf"{_HALF}\+({_HALF}\*{_NOISE}|{_NOISE}(\*{_HALF}|/{_TWO}))",
            rf"({_HALF}\*{_NOISE}|{_NOISE}(\*{_HALF}|/{_TWO}))\+{_HALF}",
            rf"\((.*\+{_ONE}|{_ONE}\+.*)\)(/{_TWO}|\*{_HALF})",
            rf"{_HALF}\*\((.*\+{_ONE}|{_ONE}\+.*)\)",
            rf"{_THREE}-{_TWO}\*\w+",
        ]
    )
)
_SMOOTHERSTEP = re.compile(r"(\w+\*6(\.0)?|6(\.0)?\*\w+)-15(\.0)?\)\+10")


class Home(NamedTuple):
    """Where a number belongs in its script."""

    function: str
    """Empty at the top level, and in a function with the default name, which says nothing."""
    name: str
    """The variable or key that it feeds. Empty in a `return` or a condition."""
    formula: Node
    """The whole expression that it is a part of."""

    def subject(self, file: str) -> str:
        return self.name or self.function or PurePosixPath(file).stem


def home(numeral: Numeral) -> Home:
    formula, names = numeral.node, []
    for node in _ancestors(formula):
        if node.type == "field":
            key = node.child_by_field_name("name")
            names.append(source(key) or str(parts(node.parent).index(node) + 1))
        elif node.type == "expression_list":
            if node.parent and node.parent.type == "assignment_statement":
                names.append(_target(node.parent, formula))
            break
        elif node.type.endswith(("_statement", "_clause")) or node.type in ("block", "chunk"):
            break
        elif not names:
            formula = node
    function = _function(numeral.node)
    name = _function_name(function) if function else ""
    return Home("" if name == "sample" else name, ".".join(reversed(names)), formula)


def title(numeral: Numeral, file: str) -> str:
    """Such as "HOT_FROM", or "hot: (t − ▸0.56) / 0.38"."""
    place = home(numeral)
    node, formula = numeral.node, place.formula
    if formula == node:
        return place.subject(file)
    text, start = source(formula), formula.start_byte
    before, after = _tidy(text[: node.start_byte - start]), _tidy(text[node.end_byte - start :])
    if len(before) > _CONTEXT:
        before = "…" + re.sub(r"^[\w.]+(?=\W)", "", before[-_CONTEXT:]).lstrip()
    if len(after) > _CONTEXT:
        after = re.sub(r"(?<=\W)[\w.]+$", "", after[:_CONTEXT]).rstrip() + "…"
    return f"{place.subject(file)}: {before}{MARK}{source(node)}{after}"


def is_scaffolding(numeral: Numeral, field_functions: Collection[str]) -> bool:
    """Whether it gives a formula its form, as the 0 and 1 of a clamp do, and so is not for tuning."""
    node, value = numeral.node, numeral.value
    if value in (6, 10, 15):
        return any(_SMOOTHERSTEP.search(_squeezed(outer)) for outer in _nearest(node))
    if value not in _HELPER_CONSTANTS:
        return False
    function = _function(node)
    if function and _function_name(function) not in field_functions and _is_small_helper(function):
        return True
    if value in (0, 1) and _is_limit(node, value):
        return True
    return any(_IDIOM.fullmatch(_squeezed(outer)) and _is_shallow(node, outer) for outer in _nearest(node))


def _is_small_helper(function: Node) -> bool:
    """A general-purpose one: it takes values, and has no tuned fraction of its own."""
    parameters = {source(name) for name in parts(function.child_by_field_name("parameters"))}
    if not parameters - {"seed", "_"} or len(code := _squeezed(function)) > _SMALL_HELPER:
        return False
    return _HELPER_CONSTANTS.issuperset(map(float, re.findall(r"\d*\.\d+", code)))


def _is_limit(node: Node, value: float) -> bool:
    """For a 0 or a 1: whether it clamps, complements, starts a sum or is an early result."""
    outer, beyond, *_ = _ancestors(node)
    if outer.type == "arguments":
        return re.search("^math.m(in|ax)$|clamp", source(parts(beyond)[0]), re.IGNORECASE) is not None
    if outer.type == "binary_expression":
        complements = value == 1 and operator(outer) == "-" and outer.start_byte == node.start_byte
        return complements or operator(outer) in ("<", ">", "<=", ">=", "==", "~=")
    function = _function(node)
    if outer.type != "expression_list" or function is None:
        return False
    if beyond.type == "return_statement":
        return len(parts(function.child_by_field_name("body"))) > 1
    assignments = re.findall(rf"\b{re.escape(_target(beyond, node))}\b[\w, ]*=(?!=)", source(function))
    return len(assignments) > 1


def _is_shallow(node: Node, idiom: Node) -> bool:
    """Whether the number is the idiom's own, and not a part of the signal inside it."""
    kinds = [outer.type for outer in takewhile(lambda outer: outer != idiom, _ancestors(node))]
    return "arguments" not in kinds and kinds.count("binary_expression") < 2


def _nearest(node: Node) -> list[Node]:
    """The few operations around it."""
    return [outer for outer in islice(_ancestors(node), 5) if operator(outer)]


def _ancestors(node: Node) -> Iterator[Node]:
    while node.parent:
        yield (node := node.parent)


def _function(node: Node) -> Node | None:
    return next((outer for outer in _ancestors(node) if outer.type in _FUNCTIONS), None)


def _function_name(function: Node) -> str:
    if name := function.child_by_field_name("name"):
        return source(name)
    holder, statement, *_ = _ancestors(function)
    if statement.type == "assignment_statement":
        return _target(statement, function)
    return source(holder.child_by_field_name("name")) or "function"


def _target(assignment: Node, inside: Node) -> str:
    places, values = parts(assignment)
    names = places.children_by_field_name("name")
    position = sum(value.end_byte <= inside.start_byte for value in parts(values))
    return _squeezed(names[min(position, len(names) - 1)])


def _squeezed(node: Node) -> str:
    return "".join(_COMMENT.sub("", source(node)).split())


def _tidy(code: str) -> str:
    code = re.sub(r"\s+", " ", _COMMENT.sub("", code))
    return code.replace("math.", "").replace(" - ", " − ").replace(" * ", " × ")
