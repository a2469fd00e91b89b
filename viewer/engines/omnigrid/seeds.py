"""How the engine derives the seeds of fields and of biome terrain. All are unsigned 64-bit."""

from viewer.compute.graph import Seeds

_WRAP = 2**64
TERRAIN_SALT = 0xB10B1E7E22A1D5E5


def field_seeds(world: int, salt: int) -> Seeds:
    return Seeds(world, _mix(_mix(world) ^ salt))


def terrain_seeds(world: int) -> Seeds:
    return field_seeds(world, TERRAIN_SALT)


def biome_salt(biome_id: str) -> int:
    """Hashes a biome's id with FNV-1a. The engine's start value is one digit short of the standard one."""
    salt = 1469598103934665603
    for byte in biome_id.encode():
        salt = (salt ^ byte) * 1099511628211 % _WRAP
    return salt


def _mix(value: int) -> int:
    """Mixes bits as SplitMix64 does."""
    value = (value + 0x9E3779B97F4A7C15) % _WRAP
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 % _WRAP
    value = (value ^ value >> 27) * 0x94D049BB133111EB % _WRAP
    return value ^ value >> 31
