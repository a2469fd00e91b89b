"""`python -m viewer.bundle`: build the application for this system, and the file that people download."""

import argparse
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from viewer.bundle.contents import FILES, ROOT
from viewer.bundle.packing import pack
from viewer.bundle.precompiling import compile_kernels

MAX_MEGABYTES = 400


def build(out: Path) -> None:
    with TemporaryDirectory() as work:
        print("Compiling the kernels", flush=True)
        compile_kernels(kernels := Path(work, "kernels"))
        print("Gathering the application", flush=True)
        options = "--noconfirm", "--log-level=WARN", f"--distpath={out}", f"--workpath={work}"
        command = [sys.executable, "-m", "PyInstaller", *options, str(FILES / "seamscope.spec")]
        subprocess.run([*command, "--", str(kernels)], cwd=ROOT, check=True)


def check_size(application: Path) -> None:
    megabytes = sum(file.lstat().st_size for file in application.rglob("*")) / 2**20
    print(f"{application} takes {megabytes:.0f} MB", flush=True)
    if megabytes >= MAX_MEGABYTES:
        raise SystemExit(f"That is over the limit of {MAX_MEGABYTES} MB. See viewer/bundle/contents.py.")


def main() -> None:
    parser = argparse.ArgumentParser("python -m viewer.bundle", description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="the folder to build in")
    parser.add_argument("--only", choices=("build", "pack"), help="one step, as when building under Wine")
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    application = out / ("Seamscope.app" if sys.platform == "darwin" else "Seamscope")
    if arguments.only != "pack":
        build(out)
        check_size(application)
    if arguments.only != "build":
        print(f"Wrote {pack(application)}")


if __name__ == "__main__":
    main()
