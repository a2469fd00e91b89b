"""Takes a layer of any graph world apart at one block.

A term is a node that has a name, because one of the layer's locals or another layer has the same node, or
else an unnamed factor of a product. Only the arms that the block takes are followed.
"""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from viewer.compute.evaluate import Program
from viewer.compute.graph import NAN, Node, walk
from viewer.compute.graph_world import GraphWorld
from viewer.compute.jit.ops import Op
from viewer.core.explanation import Explanation, Gate, Term
from viewer.core.formatting import value_text
from viewer.core.layer import Kind, Layer

_MAX_DEPTH = 8
_MAX_TERMS = 400  # a graph shares its parts, so as a tree it can be huge
_MAX_FORMULA_NODES = 40
_MAX_SOURCE = 200
_INFIX = {Op.ADD: ("+", 1), Op.SUB: ("−", 1), Op.MUL: ("×", 2), Op.DIV: ("/", 2), Op.POW: ("^", 3)}
_COMPARISONS = (Op.LT, Op.LE)


@dataclass(frozen=True)
class ExplainedBlock:
    """One block of a world, with the texts that the world was read from."""

    world: GraphWorld
    texts: Mapping[str, str]
    x: int
    z: int
    y: int | None

    def probe(self, layers: Sequence[str]) -> dict[str, float | str | None]:
        self.world.require_inside(self.x, self.z)
        return self.world.probe(self.x, self.z, self.y, layers)

    def source(self, file: str, line: int | None) -> str:
        lines = _lines(self.texts.get(file, ""))
        return excerpt(lines[line - 1]) if line and line <= len(lines) else ""


def excerpt(text: str) -> str:
    """Shortens a text to one line, without the bytes that are not UTF-8."""
    text = " ".join(text.lstrip("\ufeff").split()).encode(errors="replace").decode()
    return text if len(text) <= _MAX_SOURCE else text[:_MAX_SOURCE] + "…"


def explain(place: ExplainedBlock, name: str) -> Explanation:
    layer, value = place.world.layer(name), place.probe([name])[name]
    if layer.kind is Kind.CATEGORY or not isinstance(value, float) or math.isnan(value):
        return plain_explanation(place, layer, value)
    gates = gates_of(layer, value)
    explainer = _Explainer(place, layer)
    term = explainer.term()
    is_low = any(not gate.is_open and value <= gate.cutoff.low for gate in gates)
    is_low |= not gates and layer.kind is Kind.MASK and value < 1
    culprit = explainer.weakest(term) if is_low else None
    sentence = f"{name} is {number(value)}{gates_clause(value, gates)}"
    if culprit:
        sentence += f"; {culprit.name} ({number(culprit.value)}) holds it down most"
    return Explanation(term, f"{sentence}.", tuple(gates), culprit)


def plain_explanation(place: ExplainedBlock, layer: Layer, value: float | str | None) -> Explanation:
    """The value alone, or why there is none."""
    term = Term(
        layer.name, value, "", (), layer.name, layer.file, layer.line, place.source(layer.file, layer.line)
    )
    if isinstance(value, str):
        return Explanation(term, f"{layer.name} is {value}.")
    faults = place.world.faults_at(place.x, place.z, place.y)
    return Explanation(term, f"{layer.name} has no value here{f': {faults[0]}' if faults else ''}.")


def number(value: float | str | None) -> str:
    return value_text(value, 3)


def gates_clause(value: float, gates: Sequence[Gate]) -> str:
    """Words a value's cut-offs, as in ", under the cut-off 0.1 of sand".

    Of many, only the nearest open and shut ones are told.
    """
    nearest = sorted(gates, key=lambda gate: min(abs(value - edge) for edge in gate.cutoff.edges))
    told = [next((gate for gate in nearest if gate.is_open is wanted), None) for wanted in (True, False)]
    phrases = [_gate_phrase(value, gate) for gate in told if gate]
    return f", {' but '.join(phrases)}" if phrases else ""


def _gate_phrase(value: float, gate: Gate) -> str:
    edges, passes = gate.cutoff.edges, " and ".join(gate.cutoff.passes)
    if len(edges) == 2:
        return f"{'within' if gate.is_open else 'outside'} the range {edges[0]:g} to {edges[1]:g} of {passes}"
    if gate.is_open:
        return f"passing the cut-off {edges[0]:g} of {passes}"
    side = "not past" if value == edges[0] else "under" if value < edges[0] else "over"
    return f"{side} the cut-off {edges[0]:g} of {passes}"


def gates_of(layer: Layer, value: float) -> list[Gate]:
    return [Gate(cutoff, cutoff.admits(value)) for cutoff in layer.cutoffs]


@lru_cache(maxsize=16)
def _lines(text: str) -> list[str]:
    return re.split(r"\r\n?|\n", text)


class _Explainer:
    def __init__(self, place: ExplainedBlock, layer: Layer) -> None:
        self._place, self._layer = place, layer
        self._root = place.world.nodes[layer.name]
        self._names = _names(place.world, layer)
        self._values = _values(place, self._root)
        self._factors: dict[int, list[Term]] = {}
        """By the identity of a term that rises with each of them."""
        self._room = _MAX_TERMS

    def term(self) -> Term:
        return self._term(self._root, self._layer, self._layer.name, 0)

    def weakest(self, term: Term) -> Term | None:
        """The smallest factor, and the smallest of its own factors in turn."""
        factors = [factor for factor in self._factors[id(term)] if isinstance(factor.value, float)]
        if not factors:
            return None
        least = min(factors, key=lambda factor: float(factor.value or 0))
        within = self.weakest(least)
        return within if within and self._is_product(least) else least

    def _is_product(self, term: Term) -> bool:
        factors = self._factors[id(term)]
        return len(factors) > 1 or any(map(self._is_product, factors))

    def _term(self, node: Node, home: Layer, name: str, depth: int, *, is_layer: bool = True) -> Term:
        self._room -= 1
        body = self._taken(node, stop_at_names=False)
        factors, others = self._parts(body) if depth < _MAX_DEPTH and self._room > 0 else ([], [])
        terms = tuple(self._part(part, home, depth + 1) for part in factors + others)
        formula = self._formula(body, factors) if terms else ""
        origin = home.file, home.line, self._place.source(home.file, home.line)
        term = Term(name, self._values[node], formula, terms, home.name if is_layer else "", *origin)
        self._factors[id(term)] = list(terms[: len(factors)])
        return term

    def _part(self, node: Node, home: Layer, depth: int) -> Term:
        if layer := self._names.get(node):
            return self._term(node, layer, _short(layer), depth)
        inputs = [_short(self._names[part]) for part in self._inputs(node)]
        name = f"the response to {', '.join(inputs[:3])}" if inputs else "an unnamed factor"
        return self._term(node, home, name, depth, is_layer=False)

    def _parts(self, body: Node) -> tuple[list[Node], list[Node]]:
        """Its factors if it has several or a named one, and else its named inputs."""
        factors = self._split(body)
        if len(factors) > 1 or (factors and factors[0] != body and factors[0] in self._names):
            return factors, []
        inputs = self._inputs(body)
        # Where an early return gives 0, the last value that it tested is the cause.
        is_cut_short = self._values[body] == 0 and body.op is Op.SELECT
        return (inputs[-1:], inputs[:-1]) if is_cut_short else ([], inputs)

    def _taken(self, node: Node, *, stop_at_names: bool = True) -> Node:
        """Skips checks and untaken branches. A choice of a constant stays, since its condition matters."""
        while not (stop_at_names and node in self._names):
            if node.op is Op.SELECT and (arm := self._arm(node)).op is not Op.CONST:
                node = arm
            elif _is_finite_check(node):
                node = node.args[0]
            else:
                break
        return node

    def _arm(self, choice: Node) -> Node:
        return choice.args[1 if self._values[choice.args[0]] else 2]

    def _split(self, body: Node) -> list[Node]:
        """Splits a node into factors.

        It looks through whatever rises with a single value: clamps, powers, offsets and gains.
        """
        factors: dict[Node, None] = {}
        # Each node to split, with the factor that it stands for unless it proves to be a product or named.
        stack, seen = [(body, body)], set()
        while stack:
            node, whole = stack.pop()
            if (node, whole) in seen:
                continue
            seen.add((node, whole))
            inner = [] if node != body and node in self._names else list(map(self._taken, _rises_with(node)))
            if len(inner) == 1:
                stack.append((inner[0], whole))
            elif inner:
                stack += [(part, part) for part in reversed(inner)]
            else:
                factors[node if node != body and node in self._names else whole] = None
        return list(factors)

    def _inputs(self, body: Node) -> list[Node]:
        return [node for node in self._beneath(body) if node != body and node in self._names]

    def _beneath(self, body: Node) -> Iterator[Node]:
        """Yields the nodes below one in reading order, as far down as the first names."""
        stack, seen = [body], set()
        while stack:
            if (node := stack.pop()) not in seen:
                seen.add(node)
                yield node
                if node == body or node not in self._names:
                    stack += reversed(self._deciding(node))

    def _deciding(self, node: Node) -> Sequence[Node]:
        """The arguments that its value comes from at this block."""
        if node.op is Op.SELECT:
            return [node.args[0] if self._arm(node).op is Op.CONST else self._arm(node)]
        if node.op in (Op.AND, Op.OR):
            return [arg for arg in node.args if self._values[arg] == self._values[node]]
        return node.args

    def _formula(self, body: Node, factors: list[Node]) -> str:
        room = _MAX_FORMULA_NODES

        def written(node: Node, level: int) -> str:
            """Writes a node as a formula. `level` is the weakest operator that needs no brackets here."""
            nonlocal room
            room -= 1
            if node != body:
                node = self._taken(node)
                if node in self._names:
                    return _bracketed(f"{_short(self._names[node])} {self._shown(node)}", level > 3)
                if node in factors or not any(
                    part in self._names or part in factors for part in self._beneath(node)
                ):
                    return self._shown(node)
            if room < 0 or node.op is Op.SELECT:
                return self._shown(node)
            inner = _rises_with(node) if node.op in (Op.MIN, Op.MAX) else []
            if inner and self._values[inner[0]] == self._values[node]:  # a clamp that does nothing here
                return written(inner[0], level)
            if node.op not in _INFIX:
                return f"{node.op.name.lower()}({', '.join(written(arg, 0) for arg in node.args)})"
            symbol, own = _INFIX[node.op]
            left = written(node.args[0], own + (node.op is Op.POW))
            right = written(node.args[1], own + (node.op not in (Op.ADD, Op.MUL)))
            return _bracketed(f"{left} {symbol} {right}", own < level)

        text = written(body, 0)
        return text if room >= 0 else ""

    def _shown(self, node: Node) -> str:
        return _bracketed(number(self._values[node]), self._values[node] < 0)


def _bracketed(text: str, is_needed: bool) -> str:
    return f"({text})" if is_needed else text


def _rises_with(node: Node) -> list[Node]:
    """Both factors of a product, or the one varying operand of a function that never falls."""
    varying = [arg for arg in dict.fromkeys(node.args) if arg.op is not Op.CONST]
    fixed = [arg.params[0] for arg in node.args if arg.op is Op.CONST]
    if node.op is Op.MUL:
        return varying if all(gain > 0 for gain in fixed) else []
    if node.op is Op.SELECT:
        return _clamped(node)
    if len(varying) != 1:
        return []
    is_first = node.args[0].op is not Op.CONST and bool(fixed)
    rises = node.op in (Op.MIN, Op.MAX, Op.ADD, Op.SQRT) or (node.op is Op.SUB and is_first)
    return varying if rises or (node.op in (Op.DIV, Op.POW) and is_first and fixed[0] > 0) else []


def _clamped(choice: Node) -> list[Node]:
    """The v of a clamp that is written as `if v < 0 then return 0 end`."""
    test = choice.args[0]
    test = test.args[0] if test.op is Op.NOT else test
    limits = [arg for arg in test.args if arg.op is Op.CONST and arg in choice.args[1:]]
    return [arg for arg in test.args if arg.op is not Op.CONST] if test.op in _COMPARISONS and limits else []


def _is_finite_check(node: Node) -> bool:
    return node.op is Op.SUB and node.args[1].op is Op.SUB and node.args[1].args == (node.args[0],) * 2


def _short(layer: Layer) -> str:
    return layer.name.partition(".")[2] if layer.parent else layer.name


def _names(world: GraphWorld, explained: Layer) -> dict[Node, Layer]:
    """Finds the layer that names each node.

    The explained layer's own locals come first, then whole layers. Other fields' locals are no help.
    """
    family = explained.parent or explained.name
    layers = [layer for layer in world.layers.values() if layer.kind is not Kind.CATEGORY]
    names: dict[Node, Layer] = {}
    for layer in [
        *(each for each in layers if each.parent == family),
        *(each for each in layers if not each.parent),
    ]:
        node = world.nodes[layer.name]
        while node.op is Op.SELECT and NAN in node.args[1:]:  # it has no value where it is not reached
            node = node.args[2 if node.args[1] == NAN else 1]
        node = node.args[0] if _is_finite_check(node) else node
        if node.op is not Op.CONST:
            names.setdefault(node, layer)
    return names


def _values(place: ExplainedBlock, root: Node) -> dict[Node, float]:
    y = place.y
    if y is None and root.uses_y:
        y = int(Program([place.world.surface]).at_points([place.x], [place.z])[0, 0])
    nodes = list(walk([root]))
    values = Program(nodes).at_points([place.x], [place.z], y or 0)[:, 0]
    return dict(zip(nodes, values.tolist(), strict=True))
