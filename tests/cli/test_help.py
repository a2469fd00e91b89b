"""`--help` is written for people who do not know Python."""

import re
import shlex

import pytest
import typer

from viewer.cli import COMMANDS
from viewer.cli.parser import parser

PROGRAM = typer.main.get_command(parser(COMMANDS.values()))
HELPS = [["--help"], ["--help-worlds"], *([name, "--help"] for name in COMMANDS)]
PYTHON = re.compile(r"[<`]|\b(bool|str|int|float|tuple|None|True|False|Path|INTEGER|FLOAT)\b|\.\.\.")


@pytest.mark.parametrize("arguments", HELPS, ids=" ".join)
def test_no_help_shows_a_python_type(seamscope, arguments):
    status, out, err = seamscope(*arguments)
    assert (status, err) == (0, "") and len(out.split()) > 10
    assert not PYTHON.search(out)


def test_a_command_explains_its_own_options_and_only_names_the_shared_ones(seamscope):
    own, shared = seamscope("mend", "-h").out.split("--help-worlds")
    assert own.startswith("Usage: seamscope mend WORLD --out FOLDER [OPTIONS]\n")
    assert "--band PIXELS" in own and "--tile-overlap" not in own
    assert "--tile-overlap," in shared and len(shared.splitlines()) < 15


def test_every_option_is_explained_somewhere(seamscope):
    worlds = seamscope("--help-worlds").out
    for name, command in PROGRAM.commands.items():
        text = seamscope(name, "--help").out.split("Options for the world")[0] + worlds
        flags = {flag for each in command.params for flag in each.opts if flag.startswith("--")}
        assert flags - set(re.findall(r"^  (--[\w-]+)", text, re.MULTILINE)) <= {"--help-worlds"}


@pytest.mark.parametrize("name", sorted(set(COMMANDS) - {"install-launcher"}))
def test_each_command_has_examples_that_parse(name):
    examples = PROGRAM.helps()[name].examples
    assert examples
    for example in examples:
        program, *words = shlex.split(example)
        assert program == "seamscope" and (name == "view" or words.pop(0) == name)
        assert PROGRAM.commands[name].make_context(name, words).params["worlds"]
