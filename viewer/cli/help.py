"""The layout of `--help`. The manual's list of commands is made from the same descriptions.

A command's docstring is its help: a summary, further paragraphs, and a last one of example commands.
"""

import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from textwrap import fill
from typing import Any

from typer import Context, Exit
from typer.core import TyperCommand, TyperGroup, TyperOption

from viewer.engines.registry import option_groups

WORLD_OPTIONS = "Any world"
"""The heading of the options that every kind of world takes."""
WORLDS = (
    "A WORLD is a path to an OmniGrid pack, a raster, a folder of tiles, a claims file, or a Minecraft save, "
    "data pack or mod. It can also be a built-in world: broad, classic, minecraft, minecraft:1.18 (or "
    "another version), desert-mods or faulty-tiles."
)
_OWN_OPTIONS = "Options"
_FLAG_WIDTH = 26  # a longer flag gets a line of its own, or it would squeeze every explanation
_Formatter = Any  # Click's `HelpFormatter`, which newer typers keep private


@dataclass(frozen=True)
class Flag:
    """One option: its name, how it is typed, and what it does."""

    name: str
    usage: str
    text: str
    required: bool


@dataclass(frozen=True)
class Help:
    """All that is said about one command. Its options are grouped under their headings."""

    arguments: list[str]
    paragraphs: list[str]
    examples: list[str]
    own: dict[str, list[Flag]]
    shared: dict[str, list[Flag]]


def help_of(command: TyperCommand | TyperGroup) -> Help:
    """Collect a command's help from its docstring and its parameters."""
    blocks = (command.help or "").split("\n\n")
    examples = blocks.pop() if blocks[-1].lstrip().startswith("seamscope ") else ""
    groups: dict[str, list[Flag]] = defaultdict(list)
    arguments = []
    for each in command.params:
        if not isinstance(each, TyperOption):
            arguments.append(str(each.metavar))
        elif not each.hidden:
            groups[each.rich_help_panel or _OWN_OPTIONS].append(_flag(each))
    shared = (WORLD_OPTIONS, *(kind.title for kind in option_groups()))
    return Help(
        [*arguments, *(flag.usage for flags in groups.values() for flag in flags if flag.required)],
        [" ".join(block.split()) for block in blocks],
        [line.strip() for line in examples.splitlines()],
        {title: flags for title, flags in groups.items() if title not in shared},
        {title: flags for title, flags in groups.items() if title in shared},
    )


def _flag(option: TyperOption) -> Flag:
    names = ", ".join([*option.opts, *option.secondary_opts])
    usage = names if option.is_flag else f"{names} {option.metavar or 'VALUE'}"
    text = f"{option.help} Can be repeated." if option.multiple else str(option.help)
    return Flag(option.opts[0], usage, text, option.required)


class CommandHelp(TyperCommand):
    """A command whose help explains its own options, and only names those that all commands share."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        about = help_of(self)
        return [*about.arguments, "[OPTIONS]"] if about.shared else about.arguments

    def format_help(self, ctx: Any, formatter: _Formatter) -> None:
        about = help_of(self)
        self.format_usage(ctx, formatter)
        _write_introduction(formatter, about)
        _write_options(formatter, about.own)
        if about.shared:
            with formatter.section("Options for the world (seamscope --help-worlds explains them)"):
                for title, flags in about.shared.items():
                    _write_wrapped(formatter, f"{title}: {', '.join(flag.name for flag in flags)}", "  ")


class ProgramHelp(TyperGroup):
    """The program, whose help lists the commands."""

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[COMMAND]", "[WORLD]", "[OPTIONS]"]

    def format_help(self, ctx: Any, formatter: _Formatter) -> None:
        about = help_of(self)
        self.format_usage(ctx, formatter)
        _write_introduction(formatter, about)
        with formatter.section("Commands"):
            _write_rows(formatter, ((name, each.paragraphs[0]) for name, each in self.helps().items()))
        _write_options(formatter, about.own)

    def helps(self) -> dict[str, Help]:
        """Return each command's help, by its name."""
        return {name: help_of(each) for name, each in self.commands.items() if isinstance(each, TyperCommand)}


def explain_worlds(context: Context, wanted: bool) -> None:
    """Print what a world is, with the options that all commands share, and exit."""
    if wanted:
        assert isinstance(context.command, TyperCommand)
        formatter = context.make_formatter()
        _write_wrapped(formatter, WORLDS)
        _write_options(formatter, help_of(context.command).shared)
        sys.stdout.write(formatter.getvalue())
        raise Exit


def _write_introduction(formatter: _Formatter, about: Help) -> None:
    for paragraph in about.paragraphs:
        formatter.write_paragraph()
        _write_wrapped(formatter, paragraph)
    if about.examples:
        with formatter.section("Examples"):  # never wrapped, so that they can be pasted
            formatter.write("".join(f"  {line}\n" for line in about.examples))


def _write_options(formatter: _Formatter, groups: dict[str, list[Flag]]) -> None:
    for title, flags in groups.items():
        with formatter.section(title):
            _write_rows(formatter, ((flag.usage, flag.text) for flag in flags))


def _write_rows(formatter: _Formatter, rows: Iterable[tuple[str, str]]) -> None:
    formatter.write_dl(list(rows), col_max=_FLAG_WIDTH)


def _write_wrapped(formatter: _Formatter, text: str, hanging: str = "") -> None:
    """Write a paragraph. The formatter's own wrapping would split a flag at its hyphens."""
    indent = " " * formatter.current_indent
    lines = fill(
        text,
        formatter.width,
        initial_indent=indent,
        subsequent_indent=indent + hanging,
        break_on_hyphens=False,
    )
    formatter.write(f"{lines}\n")
