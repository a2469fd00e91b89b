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
    ReportFigure,
    ReportSection,
    figure_columns,
    outline,
    split_plots,
)

_MANIFEST = "seamscope-report.json"


def write(report: Report, images: ImageStore, path: Path) -> None:
    content = outline(report, path.name, brief_commands=True)
    attachments = {_MANIFEST: to_json(report).encode()} | {name: images[name] for name in report.pictures}
    with PdfPages(content.title, attachments) as pages:
        _first_page(pages, content, images)
        for section in content.sections:
            _section(pages, section, images)
        if content.commands:
            pages.heading("", "Appendix: commands")
            pages.paragraph(REOPENING, faint=True)
        for title, command in content.commands:
            pages.command(title, command)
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


def _image(shown: ReportFigure, images: ImageStore) -> PageImage:
    return PageImage(images[shown.picture], shown.caption)


def _first_page(pages: PdfPages, content: Outline, images: ImageStore) -> None:
    pages.title(content.title, content.byline)
    pages.panel(content.verdict, content.tone, size=16)
    pages.paragraph(content.since)
    if content.overview:
        pages.pictures([_image(content.overview, images)])
    for point in content.points:
        pages.point(str(point.section or ""), point.badge, point.tone, point.text, point.detail)
    pages.gap(6)
    pages.paragraph(content.scope, faint=True)
    if others := content.other_sections:
        pages.subheading("Also in this report" if content.points else "Contents")
    for section in others:
        pages.item(str(section.number), section.title)


def _section(pages: PdfPages, section: ReportSection, images: ImageStore) -> None:
    pages.heading(str(section.number), section.title, has_pictures=bool(section.rows))
    with pages.beside(section.locator and _image(section.locator, images)):
        if point := section.point:
            pages.lead(point.badge, point.tone, point.text, point.detail)
        pages.paragraph(section.note)
        pages.paragraph(section.remark, faint=True)
        if section.locator:
            pages.facts(section.facts, columns=1)
    columns = max(map(len, section.rows), default=1)  # so that an odd one out is no larger than the rest
    below = () if section.locator else section.facts
    for number, row in enumerate(section.rows, 1):
        facts = below if number == len(section.rows) else ()
        pages.pictures([_image(shown, images) for shown in row], columns, facts)
    for table, plots in map(split_plots, section.tables):
        pages.table(table, figure_columns(table))
        if plots:
            pages.plots("Histograms", [(name, histogram_svg(bars)) for name, bars in plots])
            pages.paragraph(PLOT_KEY, faint=True)
