from collections import Counter
from dataclasses import replace

from tests.worlds import formula_world
from viewer.core.layer import Kind, Layer
from viewer.render.legend import layer_entries
from viewer.render.spec import RenderSpec
from viewer.render.state import ViewState
from viewer.render.style import Style

PLAIN = formula_world(None, kind=Kind.CATEGORY, categories=tuple("abcd"), category_colors=((9, 9, 9),) * 4)
WORLD = replace(PLAIN, layers={**PLAIN.layers, "air_heat": Layer("air_heat", "")})


def legend(*styles, highlighted=()):
    spec = RenderSpec(WORLD, ViewState(styles=styles, highlighted=highlighted))
    return layer_entries(spec, {"v": Counter({0: 10, 1: 5000, 2: 300})})


def test_categories_in_view_are_listed_highlighted_first_and_then_by_area():
    assert [swatch.text for swatch in legend(Style("v"))[0].swatches] == list("bca")
    assert [swatch.text for swatch in legend(Style("v"), highlighted=("a",))[0].swatches] == list("abc")


def test_a_layer_that_is_covered_is_left_out():
    assert [entry.title for entry in legend(Style("v"), Style("air_heat"))] == ["Air heat"]
    for see_through in (Style("air_heat", opacity=0.5), Style("air_heat", fade_in=True)):
        assert [entry.title for entry in legend(Style("v"), see_through)] == ["Air heat", "V"]
