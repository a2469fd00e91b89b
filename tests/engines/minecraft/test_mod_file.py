import pytest

from viewer.engines.minecraft.packs.mod_file import read_mod_file

FABRIC, FORGE = "fabric.mod.json", "META-INF/mods.toml"
SORTED = """\ufeff{"breaks": {"minecraft": "1.19.2"}, "custom": {"modmenu": {"parent": {"id": "library"}}},
"depends": {"minecraft": [">=1.21.1", "1.21.4"]}, "description": "Tall\npeaks", "id": "peaks"}"""
NEEDS_FIRST = """# modId = "example"\r
[[dependencies.peaks]]
modId = "forge"
versionRange = "[47,)"
[[dependencies.peaks]]
versionRange = "[1.21.1,1.22)"
modId = "minecraft"
[[mods]]
modId = "peaks"
"""
TEMPLATE = """[[mods]]
modId = "${mod_id}"
[[dependencies.${mod_id}]]
modId = "minecraft"
versionRange = "[1.20.1,${next})"
"""


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (FABRIC, SORTED, ("peaks", "1.21.1")),
        (FORGE, NEEDS_FIRST, ("peaks", "1.21.1")),
        (FORGE, TEMPLATE, ("", "1.20.1")),
        (FABRIC, '{"id": "peaks", "depends": {"minecraft": "*"}}', ("peaks", "")),
        *((path, text, ("", "")) for path in (FABRIC, FORGE) for text in ("", "[]", "mods = 3", "[" * 5000)),
        (FABRIC, '{"id": 3}', ("", "")),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_the_id_and_the_version_are_found_wherever_they_stand(path, text, expected):
    assert read_mod_file(path, text.encode()) == expected
