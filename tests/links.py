"""Symbolic links, which Windows lets only some accounts make and Wine only pretends to."""

from contextlib import suppress

import pytest


def make_link(link, target):
    """Make the link and return it, or skip the test."""
    with suppress(OSError):
        link.symlink_to(target, (link.parent / target).is_dir())
    if not link.is_symlink():
        pytest.skip("symbolic links cannot be made here")
    return link
