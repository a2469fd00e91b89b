import pytest

from viewer.compute.jit import processors

HASWELL = "sse3 ssse3 sse4.1 sse4.2 cx16 popcnt sahf avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave"
SKYLAKE_SERVER = f"{HASWELL} avx512f avx512bw avx512cd avx512dq avx512vl"


@pytest.fixture
def computer(monkeypatch):
    def become(name, has, lacks="", system="x86_64-unknown-linux-gnu"):
        features = [*(f"+{each}" for each in has.split()), *(f"-{each}" for each in lacks.split())]
        monkeypatch.setattr(processors, "_own_features", lambda: ",".join(features))
        monkeypatch.setattr(processors.llvm, "get_host_cpu_name", lambda: name)
        monkeypatch.setattr(processors.llvm, "get_process_triple", lambda: system)
        return processors.target.__wrapped__()

    monkeypatch.delenv("NUMBA_CPU_NAME", raising=False)
    monkeypatch.delenv("NUMBA_CPU_FEATURES", raising=False)
    return become


@pytest.mark.parametrize(
    ("has", "lacks", "levels"),
    [
        (SKYLAKE_SERVER, "", ["x86-64-v4", "x86-64-v3"]),
        (HASWELL, "avx512f avx512bw avx512cd avx512dq avx512vl", ["x86-64-v3"]),
        (f"{HASWELL} avx512f avx512cd", "avx512bw avx512dq avx512vl", ["x86-64-v3"]),
        (HASWELL.replace(" fma", ""), "fma", []),
        ("", "", []),
    ],
)
def test_a_level_is_used_only_with_all_of_its_features(computer, has, lacks, levels):
    computer("any", has, lacks)
    assert processors.usable_levels() == levels


def test_arm_has_one_level_even_if_its_features_are_unknown(computer):
    computer("any", "", system="arm64-apple-darwin23.5.0")
    assert processors.usable_levels() in (["apple-m1"], ["generic"])


def test_processors_share_code_only_at_a_chosen_level(computer, monkeypatch):
    assert computer("haswell", HASWELL) != computer("skylake-avx512", SKYLAKE_SERVER)
    for name, value in processors.level_variables("x86-64-v3").items():
        monkeypatch.setenv(name, value)
    assert computer("haswell", HASWELL) == computer("skylake-avx512", SKYLAKE_SERVER)


def test_releases_of_macos_share_code(computer):
    old, new = (computer("apple-m1", "", system=f"arm64-apple-darwin{n}.0") for n in (23, 25))
    assert old == new != computer("apple-m1", "", system="x86_64-apple-darwin23.0")
