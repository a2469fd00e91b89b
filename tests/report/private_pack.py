"""A pack whose files quote private folders in every way that can reach a message."""

import json
import re
from contextlib import suppress

from tests.worlds import write_pack

SCRIPTS = {
    r"C:\Users\Some Artist\Secret Project\a.lua": "a.lua",
    r"D:\Art Team\b2.lua": "b2.lua",
    "/home/Some Artist/O'Brien/c.lua": "c.lua",
    "O'Brien/d.lua": "d.lua",
    r"\\nas\Art Team\e.lua": "e.lua",
    "~/Secret Project/f.lua": "f.lua",
    "../../Users/carol/g.lua": "g.lua",
    "file:///Users/carol/h.lua": "h.lua",
    r"%USERPROFILE%\Secret Project\i.lua": "i.lua",
    "Secret Project/link.lua": "link.lua",
}
PRIVATE = re.compile(r"Artist|Secret|Art.Team|Brien|carol|Users|USERPROFILE|Client.Work")


def write_private_pack(folder):
    write_pack(
        folder,
        typo='return 1 "/Users/carol/x"',
        loud=r"error([[cannot open C:\Users\Some Artist\notes.txt]])",
        patchy="assert(noise2(0.01, 1) < 0, 'see Art Team/notes.txt')\nreturn 1",
        plain="error('too steep')",
        keyed="local t = {}\nreturn t['/Users/carol/key'].x",
    )
    with suppress(OSError):  # Windows may refuse, and then the script is merely missing
        (folder / "Secret Project").symlink_to(folder.parent, True)
    worldgen = json.loads((folder / "worldgen.json").read_text("utf-8"))
    worldgen["fields"] += [
        {"id": f"f{number}", "dimension": "2d", "script": path} for number, path in enumerate(SCRIPTS)
    ]
    worldgen["decorations"] = r"C:\Users\Some Artist\Secret Project\decorations.json"
    worldgen["anchorSets"] = {"file": "/Users/carol/a.json"}
    worldgen["/Users/carol/key"] = 1
    biome = {"id": "t:b", "displayName": "B", "surfaceBlock": r"D:\Art Team\sand.png"}
    (folder / "worldgen.json").write_text(json.dumps(worldgen, indent=1))
    (folder / "biomes.json").write_text(json.dumps({"biomes": [biome]}))
    return folder
