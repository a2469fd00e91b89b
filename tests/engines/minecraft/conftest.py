import pytest

from tests.engines.minecraft.packs import SEED
from viewer.engines.minecraft.world import open_minecraft


@pytest.fixture(scope="session")
def built_in():
    return open_minecraft(["minecraft:1.21.4"], SEED)


@pytest.fixture(scope="session")
def game(conformance):
    return conformance / "minecraft"


@pytest.fixture(scope="session")
def vanilla(game):
    return open_minecraft([game / "vanilla"], SEED)
