"""Calling a value, and finding a metamethod."""

from concurrent.futures import ThreadPoolExecutor

from viewer.engines.omnigrid.lua import limits
from viewer.engines.omnigrid.lua.errors import LuaError, TooLarge
from viewer.engines.omnigrid.lua.machine import Machine
from viewer.engines.omnigrid.lua.values import (
    Choice,
    Function,
    LuaTable,
    Plain,
    Value,
    choose,
    joined,
    type_name,
    variants,
)

_FRAMES_PER_THREAD = 750  # of the 1000 that Python allows


def metamethod(value: Plain, name: str) -> Value:
    if not isinstance(value, LuaTable) or value.metatable.value is None:
        return None
    options = variants(value.metatable.value)
    return choose((guard, meta.get(name) if isinstance(meta, LuaTable) else None) for guard, meta in options)


def call(machine: Machine, callee: Value, args: list[Value], label: str = "") -> list[Value]:
    """Calls a value. `label` says what the script calls the value, for messages."""
    if isinstance(callee, Choice):
        return machine.each(callee, lambda variant: call(machine, variant, args, label))
    if not isinstance(callee, Function):
        handler = metamethod(callee, "__call")
        if handler is None:
            raise LuaError(f"attempt to call a {type_name(callee)} value{label}")
        return call(machine, handler, joined([callee], args), label)
    if machine.call_depth >= limits.CALL_DEPTH:
        raise TooLarge(f"calls nest more than {limits.CALL_DEPTH} deep; is a recursion endless?")
    machine.spend(12 + len(args))
    frames, line = machine.stack_frames, machine.line
    machine.call_depth += 1
    try:
        if frames + callee.stack_frames <= _FRAMES_PER_THREAD:
            machine.stack_frames += callee.stack_frames
            results = callee.invoke(machine, args)
        else:
            results = _invoke_on_new_stack(machine, callee, args)
    finally:
        machine.call_depth -= 1
        machine.stack_frames = frames
    machine.line = line
    return results


def _invoke_on_new_stack(machine: Machine, callee: Function, args: list[Value]) -> list[Value]:
    """Calls a function in a new thread.

    Python's recursion limit is shared by the whole process, but each thread counts its own depth.
    """
    machine.spend(600)
    machine.stack_frames = callee.stack_frames
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(callee.invoke, machine, args).result()
