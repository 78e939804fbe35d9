"""What `explore` returns: a grid and an account of what was read, and the chosen method's explorer."""

import html
import threading
import weakref
from collections.abc import Callable
from typing import Any, Self

import ipywidgets as ipw
import numpy as np

from dimwidgets.arrays import Array
from dimwidgets.datasets import AmbiguousTable
from dimwidgets.drawing.scene import Scene
from dimwidgets.records.fits import Finished, in_order_of, parameters_of
from dimwidgets.records.script import Name, call
from dimwidgets.records.subject import Origin
from dimwidgets.tables.files import DECODED
from dimwidgets.tables.reading import READING
from dimwidgets.tables.recipe import ROLES, SCALERS, Recipe, Source
from dimwidgets.tables.report import listing
from dimwidgets.widgets.core import controls, notebook
from dimwidgets.widgets.core.controls import Control
from dimwidgets.widgets.core.view import describe, weakly
from dimwidgets.widgets.explorers.description import Description
from dimwidgets.widgets.explorers.entrant import entrant_for
from dimwidgets.widgets.explorers.explorer import Explorer
from dimwidgets.widgets.explorers.methods import METHODS
from dimwidgets.widgets.workbench import edits, pickers
from dimwidgets.widgets.workbench.grid import Drawn, Grid
from dimwidgets.widgets.workbench.upload import Upload

FOLD = "How to read the file"
UNDOES = {  # the choices that a new value of a control makes pointless
    "sheet": ("skip_rows", "header", "header_row", "keep_totals", "dissimilarity"),
    "features": ("include", "exclude"),
    "header": ("header_row",),
    "dissimilarity": ("scaling",),
    "transpose": ("dissimilarity", "label", "names", "features", "include", "exclude", "text"),
}
HANDED_ON = (
    "frame",
    "data",
    "estimator",
    "save",
    "code",
    "table",
    "scene",
    "inspect",
    "selection",
    "contrast",
)


class Workbench:
    """See `dimwidgets.explore`. The attributes in `HANDED_ON` are those of the `explorer` on screen."""

    def __init__(self, data: Any, y: Any, method: Any, options: dict[str, Any]) -> None:
        self.error: Exception | None = None
        """Why there is no map. The widget shows it, and `run` raises it."""
        self._choices = {name: options.pop(name) for name in (*READING, *ROLES, "scaling") if name in options}
        self._source = None if data is None else Source(data, y, self._choices, options.pop("filename", None))
        self._methods: dict[str, Any] = {name: name for name in METHODS}
        self._maps = list(self._source.maps) if self._source else []
        self._method = None if method is None else self._enlist(in_order_of(data, method))
        self._metric: str | None = options.pop("metric") if isinstance(options.get("metric"), str) else None
        """It goes to each method that has one. A list of metrics stays in `options`, to make a control."""
        if self._metric not in (None, "euclidean") or "metric" in options:
            self._method = self._method or "MDS"
            if not self._has_metric(self._method):
                raise ValueError(f"{self._method} has no metric. MDS, SNE, t-SNE and UMAP have.")
        own_metric = parameters_of(method).get("metric") if not isinstance(method, type) else None
        self._choices["metric"] = self._metric or own_metric  # the default scaling depends on it
        self._given = self._method, options
        if "standardize" in options:  # the method's own parameter, which a default must not overrule
            self._choices.setdefault("scaling", "none")
        self._settings = options
        self._explorer: Explorer | None = None
        self._recipe: Recipe | None = None
        self._opened_with: str | None = None
        self._is_upload = False
        self._lines: list[str] = []
        self._doubts: list[dict[str, Any]] = []
        self._notice = ""
        self._lock, self._adjusting = threading.RLock(), False
        self._lay_out()
        self._attempt(self._open, AmbiguousTable)

    # From Python

    @property
    def explorer(self) -> Explorer:
        """The explorer on screen."""
        if self._explorer is None:
            raise self.error or ValueError("There is no data yet. Upload a file, or pass one to explore.")
        return self._explorer

    @property
    def controls(self) -> dict[str, Control]:
        """The settings under the names of `explore`'s arguments, and the explorer's own controls."""
        return {**(self._explorer.controls if self._explorer else {}), **self._pickers}

    @property
    def selected(self) -> Array:
        """The lassoed rows, as positions from 0 in the user's table, where dropped rows count too."""
        return self.explorer.selected

    @selected.setter
    def selected(self, rows: Any) -> None:
        self.explorer.selected = rows

    @property
    def pinned(self) -> Array:
        """The rows that a selection is contrasted with, likewise."""
        return self.explorer.pinned

    @pinned.setter
    def pinned(self, rows: Any) -> None:
        self.explorer.pinned = rows

    @property
    def report(self) -> str:
        """What the widget says above the map."""
        return "\n".join(filter(None, [*self._lines, self._notice, describe(self.error)]))

    def run(self, iterations: int | None = None) -> Self:
        """Go on for `iterations`, or to the end. Blocks, needs no browser, and raises what is refused."""
        self.explorer.run(iterations)
        return self

    def __getattr__(self, name: str) -> Any:
        if name not in HANDED_ON:
            raise AttributeError(f"The result of explore has no {name!r}; its .explorer may.")
        return getattr(self.explorer, name)

    def close(self) -> None:
        """Take it off the page."""
        self._show(None)
        self._close()

    def __repr__(self) -> str:
        """A notebook stores this, so it leaves out the encoding, which another chardet may name otherwise."""
        lines = [line for line in self.report.splitlines() if not line.startswith(DECODED)]
        return "\n".join(["<explore: run this cell to play with it>", *lines])

    def _ipython_display_(self) -> None:
        notebook.show(self)

    def still(self) -> Scene | None:
        return self._explorer.still() if self._explorer else None

    def release(self) -> None:
        if self._explorer:
            self._explorer.release()

    # Following the pickers

    def _enlist(self, method: Any) -> str:
        """The method's name in the list, which gains an entry for one of the user's own."""
        if isinstance(method, str) and method in self._maps:
            return method
        try:
            entrant = entrant_for(method)
        except ValueError as error:
            if not (isinstance(method, str) and self._maps):
                raise
            raise ValueError(f"{error} The data's own maps are {listing(self._maps)}.") from None
        if entrant.is_ours and isinstance(method, str | type):
            return entrant.name
        name = f"{entrant.name} (yours)" if entrant.name in self._methods else entrant.name
        self._methods[name] = method
        return name

    def _has_metric(self, method: str) -> bool:
        return method not in self._maps and entrant_for(self._methods[method]).key("metric") is not None

    def _lay_out(self) -> None:
        method = controls.choice("method", self._method or "PCA", [*self._methods, *self._maps])
        self._pickers = {"upload": Upload(), "method": method, **pickers.make()}
        react = weakly(self._react)
        for name, control in self._pickers.items():
            control.observe(lambda _, name=name: react(name), "value")
        self._main, more = (
            ipw.Box([self._pickers[name] for name in names]).add_class("dw-shelf")
            for names in (("method", *pickers.MAIN), pickers.FOLDED)
        )
        self._fold = ipw.Accordion([more], titles=[FOLD])
        self._account, self._holder = ipw.HTML(), ipw.Box()
        self.grid, self.prompts = Grid(), Drawn()
        receive = weakly(self._receive)
        for part in (self.grid, self.prompts):
            part.on_msg(lambda _part, request, _buffers: receive(request))
        upload = self._pickers["upload"]
        parts = [upload, self._main, self._fold, self.grid, self._account, self.prompts, self._holder]
        self.widget = ipw.VBox(parts).add_class("dw-view").add_class("dw-bench")
        self._close = weakref.finalize(self, controls.close, self.widget)
        self._close.atexit = False

    def _react(self, name: str) -> None:
        with self._lock:
            if not self._adjusting:
                self._attempt(lambda: self._follow(name), Exception)

    def _receive(self, request: dict[str, Any]) -> None:
        with self._lock:
            if "window" in request:
                self.grid.move(request["window"])
            elif recipe := self._recipe:
                self._attempt(lambda: self._change(edits.asked(recipe, request)), Exception)

    def _follow(self, name: str) -> None:
        control = self._pickers[name]
        if name == "upload":
            if not control.value:
                return self._open()
            if self._source is not None:  # the choices were about another table
                self._choices, self._method, self._settings, self._source = {}, None, {}, None
                self._given, self._metric, self._maps = (None, {}), None, []
                self._pickers["method"].options = list(self._methods)
            self._show(None)
            self._recipe = None
            path, filename = control.file()
            self._source, self._is_upload = Source(path, None, self._choices, filename), True
        elif name == "method":
            if self._explorer and (metric := self._explorer.choices().get("metric")):
                self._metric = None if metric == "euclidean" else metric
            self._method = control.value
            self._settings = self._given[1] if control.value == self._given[0] else {}
        else:
            return self._change(dict.fromkeys(UNDOES.get(name, ())) | {name: pickers.chosen(name, control)})
        self._open()

    def _change(self, changes: dict[str, Any]) -> None:
        self._choices |= changes
        if changes.keys() - {"scaling", "missing"}:  # the column that coloured the map may be gone
            self._settings = {name: value for name, value in self._settings.items() if name != "colour"}
        self._open(is_reread=bool(changes.keys() & set(READING)))

    def _attempt(self, work: Callable[[], None], shown: type[Exception]) -> None:
        """After an error there is no map: the last one would pass for the answer to the new choices."""
        self.error, self._lines, self._doubts, self._notice, self._adjusting = None, [], [], "", True
        try:
            work()
        except shown as error:
            self.error = error
            self._show(None)
        finally:
            pickers.show_sheets(self._pickers, self._recipe)
            self._adjusting = False
        self._tell()

    def _open(self, is_reread: bool = False) -> None:
        if self._source is None:
            return
        self._recipe = Recipe(self._source, self._choices)
        pickers.show_reading(self._pickers, self._recipe)
        if is_reread and (table := self._recipe.table) is not None:
            self._choices = edits.for_table(self._choices, table)
            self._recipe = Recipe(self._source, self._choices)
        recipe = Recipe(self._source, self._choices)  # not kept, as it gathers copies of the data
        pickers.show_result(self._pickers, recipe)
        data, self._lines, self._notice = recipe.data, recipe.account(), recipe.notice()
        self._doubts = edits.doubts(recipe)
        method = self._method or ("MDS" if data.is_dissimilarity else "PCA")
        self._pickers["method"].value = method
        origin, chosen = _origin(recipe, self._is_upload), self._methods.get(method)
        if method in self._maps:
            chosen = Description(method, Finished(data.maps[method]))
            origin = origin._replace(code=f"{origin.code}\nZ = data.maps[{method!r}]")
        options: dict[str, Any] = {"method": chosen, "choices": (), "origin": origin}
        options |= {"metric": self._metric} if self._metric and self._has_metric(method) else {}
        explorer = Explorer(data, **options | self._settings)
        explorer.open_with(self._settings_on_screen(explorer))
        if self._explorer and not is_reread:  # the rows are the same, so a group can be followed
            explorer.look_as(self._explorer)
        explorer.board.offer("standardize", recipe.scaling != "standardize")  # else it has nothing left to do
        self._show(explorer)
        self._opened_with = self._method

    def _settings_on_screen(self, new: Explorer) -> dict[str, Any]:
        """The method's parameters outlive a change of label or scaling. Another shape may not suit them."""
        old = self._explorer
        is_alike = (
            old
            and self._opened_with == self._method
            and old.data.X.shape == new.data.X.shape
            and old.description.name == new.description.name
        )
        return old.choices() if old and is_alike else {}

    def _show(self, explorer: Explorer | None) -> None:
        old, self._explorer = self._explorer, explorer
        self._holder.children = [] if explorer is None else [explorer.widget]
        if old is not None:
            old.close()

    def _tell(self) -> None:
        """`HTML`, unlike `Label`, hands no text between two $ to MathJax; nor may Voilà's page do so."""
        prompted = {prompt["text"] for prompt in self._doubts}
        facts = "".join(_block("dw-fact", line) for line in self._lines if line not in prompted)
        alerts = _block("dw-notice", self._notice) + _block("dw-error", describe(self.error))
        self._account.value = f'<div class="dw-account tex2jax_ignore mathjax_ignore">{facts}{alerts}</div>'
        source = self._source
        self._main.layout.display = None if source else "none"
        self._fold.layout.display = None if source and not source.is_ready else "none"
        self.grid.show(self._recipe, edits.blamed_rows(self._recipe, self.error) if self._recipe else [])
        self.prompts.draw(prompts=edits.remedies(self.error) or self._doubts)


def _origin(recipe: Recipe, is_upload: bool) -> Origin:
    """In the code, data that came from memory is called X, and its labels y."""
    source, report = recipe.source, recipe.data.report
    given = ["X"] * (source.path is None) + ["y"] * (source.y is not None)
    arguments = [source.path] * (source.path is not None) + list(map(Name, given))
    named = {} if is_upload else {"filename": source.filename}
    code = f"# A temporary copy of your upload. To keep this code, give the path of {source.filename!r}.\n"
    code = code if is_upload else ""
    code += f"data = {call('datasets.as_dataset', *arguments, **named, **recipe.arguments)}"
    code += f"  # {' and '.join(given)}: what you gave to explore" if given else ""
    code += f"\ndata = data.{SCALERS[recipe.scaling].__name__}()" if recipe.scaling in SCALERS else ""
    positions = report.positions if report and recipe.table is not None else ()
    return Origin(code, " · ".join(recipe.alterations()), recipe.dropped, positions, _units(recipe))


def _units(recipe: Recipe) -> tuple[Array, Array] | None:
    """What turns a standardised column back into the user's: the line through its two extremes."""
    if recipe.scaling != "standardize":
        return None
    own, scaled = recipe.unscaled.X, recipe.data.X
    slopes = np.ptp(own, axis=0) / np.where(scaled.any(axis=0), np.ptp(scaled, axis=0), 1)
    return own[0] - slopes * scaled[0], slopes


def _block(kind: str, text: str) -> str:
    return text and f'<div class="{kind}">{html.escape(text)}</div>'
