"""A report as a PDF. Its recipe and its pictures are attached, so that it can be reopened and rechecked."""

import logging
from pathlib import Path

from pypdf import PdfReader

from viewer.core.files import write_atomically
from viewer.core.problems import InputError
from viewer.render.qt.histogram_figure import histogram_svg
from viewer.render.qt.pages import PageImage, PdfPages
from viewer.render.recipe import to_json
from viewer.report.model import MAX_REPORT_BYTES, ImageStore, Report
from viewer.report.outline import (
    PLOT_KEY,
    REOPENING,
    Outline,
    ReportSection,
    figure_columns,
    outline,
    split_plots,
)

_MANIFEST = "seamscope-report.json"


def write(report: Report, images: ImageStore, path: Path) -> None:
    content = outline(report, path.name)
    attachments = {_MANIFEST: to_json(report).encode()} | {name: images[name] for name in report.pictures}
    with PdfPages(content.title, attachments) as pages:
        _first_page(pages, content)
        for section in content.sections:
            _section(pages, section, images)
    write_atomically(path, pages.content)


def read(path: Path) -> tuple[bytes | None, list[bytes]]:

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # a damaged file gets one message, below
    files, size = {}, 0
    try:
        for attachment in PdfReader(path).attachment_list:
            files[attachment.name] = attachment.content
            if (size := size + len(files[attachment.name])) > MAX_REPORT_BYTES:
                raise ValueError(f"its attachments are larger than the limit of {MAX_REPORT_BYTES >> 20} MB")
    except Exception as error:  # the reader lets errors of every type through
        raise InputError(f"cannot be read as a PDF: {error}", str(path)) from error
    return files.pop(_MANIFEST, None), list(files.values())


def _first_page(pages: PdfPages, content: Outline) -> None:
    pages.title(content.title, content.byline)
    pages.panel(content.verdict, content.tone, size=16)
    pages.paragraph(content.since)
    for point in content.points:
        where = f" See\u00a0section\u00a0{point.section}." if point.section else ""
        pages.point(point.badge, point.tone, point.text, (point.detail + where).strip())
    pages.gap(6)
    pages.paragraph(content.scope, faint=True)
    pages.subheading("Contents")
    for section in content.sections:
        pages.item(str(section.number), section.title)
    pages.gap(14)
    pages.paragraph(REOPENING, faint=True)
    pages.turn()


def _section(pages: PdfPages, section: ReportSection, images: ImageStore) -> None:
    rows = [
        [PageImage(images[shown.picture], shown.caption, shown.command) for shown in row]
        for row in section.rows
    ]
    pages.heading(f"{section.number}.  {section.title}", rows)
    if point := section.point:
        pages.point(point.badge, point.tone, point.text, point.detail)
    pages.paragraph(section.note)
    pages.paragraph(section.remark, faint=True)
    pages.facts(section.facts)  # first, or they might be left alone on a page
    for row in rows:
        pages.pictures(row)
    for table, plots in map(split_plots, section.tables):
        pages.table(table, figure_columns(table))
        if plots:
            pages.plots("Histograms", [(name, histogram_svg(bars)) for name, bars in plots])
            pages.paragraph(PLOT_KEY, faint=True)
