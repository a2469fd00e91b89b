"""The kinds of file that Windows and macOS are told Seamscope opens."""

from typing import Any

from viewer.engines.registry import engines
from viewer.report.files import VIEW_SUFFIX

IDENTIFIER = "app.seamscope.Seamscope"
_VIEW_TYPE = f"{IDENTIFIER}.view"


def world_suffixes() -> list[str]:
    """List the suffixes that get Seamscope under "Open with". Only a saved view opens by a double click."""
    patterns = (pattern for engine in engines() for pattern in engine.patterns)
    return sorted({pattern[1:] for pattern in patterns if pattern.startswith("*.")})


def mac_declarations() -> dict[str, Any]:
    """Return the entries of an app's Info.plist that declare these files, and folders."""
    view = {"CFBundleTypeName": "Seamscope view", "CFBundleTypeRole": "Viewer", "LSHandlerRank": "Owner"}
    world = {**view, "CFBundleTypeName": "World", "LSHandlerRank": "Alternate"}
    return {
        "CFBundleDocumentTypes": [
            {**view, "LSItemContentTypes": [_VIEW_TYPE]},
            {**world, "LSItemContentTypes": ["public.folder"]},
            {**world, "CFBundleTypeExtensions": [suffix[1:] for suffix in world_suffixes()]},
        ],
        "UTExportedTypeDeclarations": [
            {
                "UTTypeIdentifier": _VIEW_TYPE,
                "UTTypeDescription": "Seamscope view",
                "UTTypeConformsTo": ["public.data"],
                "UTTypeTagSpecification": {"public.filename-extension": [VIEW_SUFFIX[1:]]},
            }
        ],
    }
