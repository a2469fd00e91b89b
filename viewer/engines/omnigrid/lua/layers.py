"""Turns the locals of one call into layers."""

from collections import Counter

from viewer.compute.graph import NAN, Node, negation, select
from viewer.engines.omnigrid.lua import numbers
from viewer.engines.omnigrid.lua.functions import Binding, Bindings, Prototype, Trace, Variable
from viewer.engines.omnigrid.lua.logic import both
from viewer.engines.omnigrid.lua.lowered import Local
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.numbers import Number
from viewer.engines.omnigrid.lua.values import Choice, is_number, variants


def local_layers(machine: Machine, trace: Trace, own: Prototype) -> dict[str, Local]:
    layers: dict[str, Local] = {}
    _add(layers, machine, "", trace.first_call[own])
    for prototype, bindings in trace.first_call.items():
        if prototype is not own and trace.calls[prototype] == 1:
            dependent = {
                variable: runs for variable, runs in bindings.items() if any(map(_is_dependent, runs))
            }
            _add(layers, machine, f"{prototype.name}.", dependent)
    return layers


def _is_dependent(binding: Binding) -> bool:
    return isinstance(binding.cell.value, Number | Choice)


def _add(layers: dict[str, Local], machine: Machine, prefix: str, bindings: Bindings) -> None:
    numeric = [
        variable
        for variable, runs in bindings.items()
        if variable.name != "_"
        and any(is_number(value) for run in runs for _, value in variants(run.cell.value))
    ]
    names: dict[str, Variable] = {}
    repeats: Counter[str] = Counter()
    for variable in sorted(numeric, key=lambda variable: (variable.scope_depth, variable.slot)):
        name = prefix + variable.name
        while name in layers or name in names:
            on_line = f"{prefix}{variable.name}@{variable.line}"
            repeats[on_line] += 1
            name = on_line if repeats[on_line] == 1 else f"{on_line}#{repeats[on_line]}"
        names[name] = variable
    for name, variable in sorted(names.items(), key=lambda item: item[1].slot):
        layers[name] = Local(_last_value(machine, bindings[variable]), variable.line)


def _last_value(machine: Machine, runs: list[Binding]) -> Node:
    last = NAN
    for cell, path, failed in runs:
        value = NAN
        for guard, variant in variants(cell.value):
            if is_number(variant):
                value = select(guard, numbers.lift(variant).real, NAN)
        last = select(both(machine.truth(path), negation(failed)), value, last)
    return last
