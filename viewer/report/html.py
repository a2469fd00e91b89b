"""A report as one HTML file that needs no other file, no network and no script."""

import re
from base64 import b64decode, b64encode
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from viewer.core.files import atomic_stream
from viewer.core.paths import RESOURCES
from viewer.core.png import png_size
from viewer.render.qt.histogram_figure import histogram_svg
from viewer.render.recipe import to_json
from viewer.report.model import ImageStore, Report
from viewer.report.outline import PLOT_KEY, REOPENING, figure_columns, outline, split_plots

_MANIFEST = re.compile(rb'<script type="application/json" id="seamscope-report">([^<]*)</script>')
_PICTURE = re.compile(rb'src="data:image/png;base64,([A-Za-z0-9+/]*)')


def write(report: Report, images: ImageStore, path: Path) -> None:
    templates = Environment(
        loader=FileSystemLoader(RESOURCES / "report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pieces = templates.get_template("report.html").generate(
        outline=outline(report, path.name),
        manifest=to_json(report),
        reopening=REOPENING,
        encoded=lambda name: b64encode(images[name]).decode(),
        size=lambda name: png_size(images[name]),
        figure_columns=figure_columns,
        split_plots=split_plots,
        histogram_svg=histogram_svg,
        plot_key=PLOT_KEY,
    )
    with atomic_stream(path) as stream:
        stream.writelines(piece.encode(errors="replace") for piece in pieces)


def read(path: Path) -> tuple[bytes | None, list[bytes]]:
    content = path.read_bytes()
    manifest = _MANIFEST.search(content)
    return manifest[1] if manifest else None, [b64decode(text + b"==") for text in _PICTURE.findall(content)]
