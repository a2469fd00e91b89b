"""Where the conformance data lies. tests/conformance/README.md describes it."""

from pathlib import Path

REFERENCE = Path(__file__).resolve().parent / "conformance"
"""What is committed."""
SHARED = Path(__file__).resolve().parents[2] / "shared" / "conformance"
"""Also Mojang's files, third-party packs and saves. It may be absent."""
