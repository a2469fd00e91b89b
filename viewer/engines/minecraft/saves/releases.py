"""The game's releases by their data version, which is the number that each chunk and save records."""

from bisect import bisect_left

# fmt: off
DATA_VERSIONS = {
    "1.9": 169, "1.9.1": 175, "1.9.2": 176, "1.9.3": 183, "1.9.4": 184, "1.10": 510, "1.10.1": 511,
    "1.10.2": 512, "1.11": 819, "1.11.1": 921, "1.11.2": 922, "1.12": 1139, "1.12.1": 1241, "1.12.2": 1343,
    "1.13": 1519, "1.13.1": 1628, "1.13.2": 1631, "1.14": 1952, "1.14.1": 1957, "1.14.2": 1963,
    "1.14.3": 1968, "1.14.4": 1976, "1.15": 2225, "1.15.1": 2227, "1.15.2": 2230, "1.16": 2566,
    "1.16.1": 2567, "1.16.2": 2578, "1.16.3": 2580, "1.16.4": 2584, "1.16.5": 2586, "1.17": 2724,
    "1.17.1": 2730, "1.18": 2860, "1.18.1": 2865, "1.18.2": 2975, "1.19": 3105, "1.19.1": 3117,
    "1.19.2": 3120, "1.19.3": 3218, "1.19.4": 3337, "1.20": 3463, "1.20.1": 3465, "1.20.2": 3578,
    "1.20.3": 3698, "1.20.4": 3700, "1.20.5": 3837, "1.20.6": 3839, "1.21": 3953, "1.21.1": 3955,
    "1.21.2": 4080, "1.21.3": 4082, "1.21.4": 4189, "1.21.5": 4325, "1.21.6": 4435, "1.21.7": 4438,
    "1.21.8": 4440, "1.21.9": 4554, "1.21.10": 4556, "1.21.11": 4671, "26.1": 4786, "26.1.1": 4788,
    "26.1.2": 4790, "26.2": 4903, "26.3": 5023,
}
# fmt: on
_NAMES, _NUMBERS = list(DATA_VERSIONS), list(DATA_VERSIONS.values())

CELL_BIOMES_FROM = 2203
"""The data version from which biomes are stored in cells of 4×4×4 blocks, and not for each column."""
MULTI_NOISE_FROM = DATA_VERSIONS["1.18"]
LAST_KNOWN = _NUMBERS[-1]


def release_of(data_version: int) -> str:
    """Return the release that has this data version, or that its snapshot led to, or else the last known."""
    return _NAMES[min(bisect_left(_NUMBERS, data_version), len(_NAMES) - 1)]


def version_name(data_version: int) -> str:
    """Name the game that saved a chunk. 0 stands for a chunk without a data version."""
    release = release_of(data_version)
    if data_version <= 0:
        return "1.8 or older"
    if data_version > LAST_KNOWN:
        return f"after {release}"
    return release if DATA_VERSIONS[release] == data_version else f"{release} snapshot"
