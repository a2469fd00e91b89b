"""How an engine declares its options. The flags, the dialog and the stored form are all made from that."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from types import MappingProxyType
from typing import Any, ClassVar, get_args, get_origin

from viewer.core.parsing import parse_block, parse_float
from viewer.core.problems import InputError

_READERS: dict[type, Callable[[str], Any]] = {int: parse_block, float: parse_float}


@dataclass(frozen=True, eq=False)
class Option:
    """One option as the user sees it. Its name, type and default are those of its dataclass field."""

    label: str
    """Its row in the dialog."""
    help: str
    """Its line in `--help`."""
    metavar: str = ""
    choices: Sequence[object] = ()
    placeholder: str = ""
    """What the dialog's empty box says."""
    read: Callable[[str], Any] | None = None
    """Reads one typed word, where the field's type does not say how."""
    flag: str = ""
    """In place of the field's name."""
    needs: str = ""
    """In place of its group's `needs`."""


def option(default: Any, *about: Any, **more: Any) -> Any:
    """Declare a field of an `Options` class. The other arguments are those of `Option`."""
    return field(default=default, metadata={Option: Option(*about, **more)})


@dataclass(frozen=True)
class OptionField:
    """An option with what its field tells: how many words it takes, and how they become its value."""

    name: str
    about: Option
    default: Any
    type: Any
    """The field's type, without None."""

    @property
    def flag(self) -> str:
        return flag(self.about.flag or self.name)

    @property
    def repeats(self) -> bool:
        return ... in get_args(self.type)

    @property
    def word_count(self) -> int:
        return len(get_args(self.type)) if get_origin(self.type) is tuple and not self.repeats else 1

    def value_of(self, words: Sequence[str]) -> Any:
        """Read the option's value from typed words. Raises `InputError`."""
        kinds = get_args(self.type)
        read = self.about.read or _READERS.get(kinds[0] if kinds else self.type, str)
        if not self.repeats and len(words) != self.word_count:
            raise InputError(f"{self.about.label} needs {self.word_count} values, not {len(words)}")
        try:
            return tuple(map(read, words)) if kinds else read(words[0])
        except InputError as error:
            raise InputError(f"{self.flag}: {error}") from None

    def typed(self, value: Any) -> str:
        """The option with this value, as it is typed on the command line."""
        if self.repeats:
            return " ".join(f"{self.flag} {word_of(item)}" for item in value)
        return flag(self.about.flag or self.name, value)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The base of a group of options. A subclass is a frozen dataclass whose fields are made by `option`.

    Field names are the keywords of `open_world` and the keys in saved views, so they are unique among all
    engines, and are never renamed.
    """

    key: ClassVar[str]
    """The group's key in saved views."""
    title: ClassVar[str]
    """The group's heading in `--help`."""
    needs: ClassVar[str]
    """What the options apply to, to end the warning "--flag has no effect without …"."""
    remembered: ClassVar[bool] = False
    """Whether the window applies them again when the same files are opened later."""
    before_stored: ClassVar[Mapping[str, Any]] = MappingProxyType({})
    """Plain fields, which have no flag, with the value that each has in a file from before it was stored."""

    @classmethod
    def described(cls) -> Iterator[OptionField]:
        for each in (each for each in fields(cls) if Option in each.metadata):
            parts = get_args(each.type)
            kind = parts[0] if type(None) in parts else each.type
            yield OptionField(each.name, each.metadata[Option], each.default, kind)

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = vars(self)
        return {each.name: values[each.name] for each in fields(self) if values[each.name] != each.default}


def word_of(value: object) -> str:
    """One value as a typed word. A pair is written with = between its sides."""
    return "=".join(map(str, value)) if isinstance(value, tuple) else str(value)


def parse_sides(text: str) -> tuple[str, str]:
    """Split "name=value" at its last equals sign."""
    name, equals, value = text.rpartition("=")
    if not equals:
        raise InputError(f"needs the form NAME=VALUE, but {text!r} has no =")
    return name.strip(), value.strip()


def flag(option: str, value: object = None) -> str:
    """An option as it is typed on the command line, such as "--raw-size 512 256"."""
    name = option.replace("_", "-")
    if value is None or isinstance(value, bool):
        return f"--no-{name}" if value is False else f"--{name}"
    return " ".join([f"--{name}", *map(str, value if isinstance(value, tuple) else [value])])


class NeedsOption(InputError):
    """The error for files that leave something open, which the option of that name settles.

    `choices` are values for it, likeliest first. `reason` names no flag, so that a dialog can show it.
    `pattern` shows the form of an answer, such as "W H", where the choices are only guesses.
    `assumed` is what earlier versions took for granted, which a view that they saved still gets.
    """

    def __init__(
        self,
        reason: str,
        file: str,
        option: str,
        choices: Iterable[object] = (),
        pattern: str = "",
        *,
        assumed: object = None,
    ) -> None:
        self.reason, self.option, self.choices = reason, option, tuple(choices)
        self.assumed = assumed
        examples = " or ".join(flag(option, choice) for choice in self.choices)
        if pattern:
            examples = flag(option, pattern) + (f", such as {examples}" if examples else "")
        super().__init__(f"{reason}; settle it with {examples}", file)


@dataclass(frozen=True, kw_only=True)
class Pairing(Options):
    """How an export is subtracted from the world beneath it: export × gain + offset − world."""

    key, title, needs, remembered = "pairing", "An export over its pack", "a raster over a world", True

    pairs: tuple[tuple[str, str], ...] = option(
        (),
        "Subtract (export=layer)",
        "Compare this exported layer with this layer of the pack.",
        "EXPORT=LAYER",
        placeholder="by their names",
        read=parse_sides,
        flag="pair",
    )
    gain: float = option(1.0, "Multiply the export by", "Multiply the export by this before comparing.", "N")
    offset: float = option(0.0, "Then add", "Then add this to the export.", "N")
