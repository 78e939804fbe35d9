"""The widget's browser half on a bare page, where the test is its kernel and its clock."""

import numpy as np
import pytest
from playwright.sync_api import expect

from dimwidgets.drawing.colours import RED, Colouring, by_label
from dimwidgets.drawing.marks import Points
from dimwidgets.drawing.scene import Panel, RowFacts, Scene
from dimwidgets.plots.maps import map_panel
from dimwidgets.plots.stacks import with_stacks
from dimwidgets.widgets.core import export, frontend
from dimwidgets.widgets.core.wire import Encoder
from tools.browser import pixels

MOUNT = """async script => {
    const address = URL.createObjectURL(new Blob([script], {type: "text/javascript"}));
    const widget = (await import(address)).default();
    const traits = {height: 380, formats: [], has_timeline: false, notice: "", preview: {}};
    const [sent, on] = [window.sent, window.on] = [[], {}];
    const model = {get: name => traits[name], on: (name, f) => on[name] = f, send: r => sent.push(r)};
    widget.initialize({model});
    await new Promise(resolve => {
        const el = document.querySelector(".dw-view");
        widget.render({model, el});
        new IntersectionObserver(resolve).observe(el);
    });
}"""
RED_CENTRE = """canvas => {
    const {data, width} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const xs = [];
    for (let p = 0; p < data.length; p += 4) if (data[p] - data[p + 1] > 100) xs.push(p / 4 % width);
    return xs.reduce((sum, x) => sum + x) / xs.length;
}"""
FRAME = 16  # ms


class Bare:
    def __init__(self, page):
        self.page, self.map, self.encoder = page, page.locator(".dw-map"), Encoder()
        page.set_content(f"<style>{frontend.read('style.css')}</style><div class='dw-view'></div>")
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.evaluate(MOUNT, frontend.script("live.js"))
        self.reason = "hello"

    def show(self, scene, **state):
        """Answer with a scene, and let one screen refresh pass."""
        content, buffer = self.encoder.encode(scene)
        message = content | {"reason": self.reason, "state": state}
        self.page.evaluate("([m, b]) => on['msg:custom'](m, [Uint8Array.from(b)])", [message, list(buffer)])
        self.page.clock.run_for(FRAME)
        self.page.wait_for_function("[...document.querySelectorAll('.dw-map')].every(c => c.width != 300)")
        self.reason = "refresh"


@pytest.fixture
def bare(browser):
    with browser.new_page() as page:
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield Bare(page)
        assert not errors


def row_of_three(middle, scale=1.0, names=("a", "b", "c"), **panel):
    """The middle point is the red one."""
    xy = scale * np.array([[-1, -0.1], [middle, 0], [1, 0.1]])
    dots = Points(xy, rows=np.arange(3), colour=Colouring(np.array([0, 1, 0]), ("#0000ff", RED)))
    return Scene([[Panel([dots], is_map=True, axes=False, name="map", **panel)]], facts=RowFacts(names))


@pytest.mark.parametrize("scale", [1, 2, 1e4, 1e-4])
def test_a_map_glides_from_where_it_was_drawn_and_ends_on_the_new_scene(bare, scale):
    bare.show(row_of_three(0.5, scale))
    end, last = bare.map.evaluate(RED_CENTRE), pixels(bare.map)
    bare.show(Scene([]))
    bare.show(row_of_three(-0.5))
    way = [bare.map.evaluate(RED_CENTRE)]
    bare.show(row_of_three(0.5, scale, glides=True))
    for _ in range(4):
        way.append(bare.map.evaluate(RED_CENTRE))
        bare.page.clock.run_for(3 * FRAME)
    assert (np.diff([*way, end]) > 1).all()
    assert way[1] - way[0] < (end - way[0]) / 4
    bare.page.clock.run_for(300)
    assert pixels(bare.map) == last
    bare.show(row_of_three(0.5, scale, glides=True))
    assert pixels(bare.map) == last


def test_an_interrupted_glide_turns_round_where_it_is(bare):
    bare.show(row_of_three(-0.5))
    start = bare.map.evaluate(RED_CENTRE)
    bare.show(row_of_three(0.5, glides=True))
    bare.page.clock.run_for(4 * FRAME)
    midway = bare.map.evaluate(RED_CENTRE)
    bare.show(row_of_three(-0.5, glides=True))
    assert abs(bare.map.evaluate(RED_CENTRE) - midway) < (midway - start) / 4


@pytest.mark.parametrize(("glides", "motion"), [(False, "no-preference"), (True, "reduce")])
def test_otherwise_a_map_is_drawn_at_once(bare, glides, motion):
    bare.page.emulate_media(reduced_motion=motion)
    bare.show(row_of_three(0.5))
    expected = pixels(bare.map)
    bare.show(row_of_three(-0.5))
    bare.show(row_of_three(0.5, glides=glides))
    assert pixels(bare.map) == expected


def test_the_tooltip_and_the_ring_follow_what_comes_under_a_resting_pointer(bare):
    tooltip = bare.page.locator(".dw-tooltip")
    bare.show(row_of_three(0.5))
    without_ring = pixels(bare.map)
    bare.show(row_of_three(0))
    bare.map.hover(force=True)
    expect(tooltip).to_have_text("b")
    bare.show(row_of_three(0, names=("x", "y", "z")))
    expect(tooltip).to_have_text("y")
    bare.show(row_of_three(0.5))
    expect(tooltip).to_be_hidden()
    assert pixels(bare.map) == without_ring
    bare.show(row_of_three(0))
    expect(tooltip).to_be_visible()

    bare.show(Scene([]), error="No such column.")
    expect(tooltip).to_be_hidden()
    expect(bare.page.locator(".dw-holder")).to_have_count(0)
    expect(bare.page.locator(".dw-error")).to_have_text("No such column.")


def test_a_picture_is_dimmed_while_there_is_a_status(bare):
    for status, opacity in [("fitting…", "0.35"), ("", "1")]:
        bare.show(row_of_three(0), status=status)
        expect(bare.page.locator(".dw-columns")).to_have_css("opacity", opacity)


def test_a_long_legend_unfolds(bare):
    names = [f"subtype number {k:02}" for k in range(60)]
    scene = Scene([[Panel([Points(np.zeros((60, 2)), colour=by_label(names))])]])
    bare.show(scene)
    entries, more = bare.page.locator(".dw-legends .dw-entry:visible"), bare.page.locator(".dw-more")
    assert more.inner_text() == f"and {60 - entries.count()} more"
    more.press("Space")
    bare.show(scene)
    assert entries.all_inner_texts() == names


@pytest.mark.parametrize(("has_slider", "request_type"), [(False, "turn"), (True, "nudge")])
def test_arrows_turn_a_cloud_unless_there_is_a_slider(bare, has_slider, request_type):
    bare.show(Scene([[Panel([Points(np.eye(3))])]]), has_slider=has_slider)
    bare.page.locator(".dw-stage").press("ArrowUp")
    assert bare.page.evaluate("sent.at(-1).type") == request_type


@pytest.mark.parametrize(("rest", "stops"), [(2, [2, 5, 2]), (0, [0, 5, 5]), (None, [5, 5, 5])])
def test_an_exported_page_stops_on_its_resting_scene_and_plays_on_from_there(browser, rest, stops):
    scenes = [row_of_three(k / 10) for k in range(6)]
    if rest is not None:
        scenes[rest].rests = True
    with browser.new_page() as page:
        page.clock.install()
        page.set_content(export.page(scenes, "run"))
        for stop in stops:
            page.locator(".dw-counter").wait_for()
            page.clock.run_for(4000)
            assert page.locator(".dw-counter").inner_text() == f"{stop} / 5"
            page.locator("[data-icon=play]").click()


def test_rows_on_one_point_make_a_disc_whose_tooltip_counts_them(bare):
    counts = np.array([1, 36, 1])
    xy = np.repeat([[-1, -0.1], [0, 0], [1, 0.1]], counts, axis=0)
    panel = map_panel(xy, Colouring(np.repeat([0, 1, 0], counts), ("#0000ff", RED)))
    areas = []
    for shown in panel, with_stacks(panel, len(xy)):
        bare.show(Scene([[shown]]))
        areas.append(bare.map.evaluate(RED_CENTRE.replace("xs.reduce((sum, x) => sum + x) / ", "")))
    assert areas[1] > 20 * areas[0]
    bare.map.hover()
    expect(bare.page.locator(".dw-tooltip")).to_contain_text("and 35 more on this point")
    expect(bare.page.locator(".dw-heading")).to_contain_text("up to 36 rows in a dot")
