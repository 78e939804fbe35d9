"""A scene as JSON and one binary buffer, leaving out what the previous scene already carried."""

import dataclasses
from itertools import count
from typing import Any

import numpy as np

from dimwidgets.drawing.colours import Colouring, legend_entries
from dimwidgets.drawing.marks import Mark
from dimwidgets.drawing.scene import Panel, Scene, legends

WORTH_REMEMBERING = 48  # items; a shorter array or list is cheaper to send again


class Encoder:
    """Encodes one stream of scenes, for one `Decoder` in canvas/wire.js."""

    def __init__(self) -> None:
        self._keys = count()
        self._sent: dict[int, tuple[int, Any]] = {}  # holds each object, so that its id is not reused

    def encode(self, scene: Scene) -> tuple[dict[str, Any], bytes]:
        self._before, self._sent = self._sent, {}
        self._blobs: dict[int, Any] = {}
        self._buffer = bytearray()
        try:
            tree = self._value(scene)
            tree["legends"] = [self._legend(colouring) for colouring in legends(scene.panels)]
        except Exception:
            self._sent = self._before  # the canvas never sees this scene
            raise
        self._before = {}
        return {"scene": tree, "blobs": self._blobs}, bytes(self._buffer)

    def _legend(self, colouring: Colouring) -> dict[str, Any]:
        """Every entry, and how many there is room for until the reader asks for the rest."""
        fields = {name: self._value(value) for name, value in vars(colouring).items() if name != "codes"}
        return fields | {"room": len(legend_entries(colouring))}

    def _value(self, value: Any) -> Any:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float) and not np.isfinite(value):
            return None  # JSON has no NaN
        if value is None or isinstance(value, str | int | float):
            return value
        if dataclasses.is_dataclass(value):
            return self._record(value)
        if isinstance(value, dict):
            return [self._value(item) for item in value.items()]
        if isinstance(value, np.ndarray) or (len(value) > WORTH_REMEMBERING and isinstance(value[0], str)):
            return {"blob": self._blob(value)}
        return [self._value(item) for item in value]

    def _record(self, record: Any) -> dict[str, Any]:
        fields = {name: self._value(value) for name, value in vars(record).items()}
        if isinstance(record, Mark):
            fields["kind"] = type(record).__name__
        if isinstance(record, Panel):
            centre, xlim, ylim = record.bounds()
            fields["centre"] = None if centre is None else self._value(centre.tolist())
            fields["limits"] = self._value([*xlim, *ylim])
        return fields

    def _blob(self, value: Any) -> int:
        known = self._sent.get(id(value)) or self._before.get(id(value))
        size = value.size if isinstance(value, np.ndarray) else len(value)
        if known is None or size <= WORTH_REMEMBERING:
            known = next(self._keys), value
            self._blobs[known[0]] = self._pack(value)
        self._sent[id(value)] = known
        return known[0]

    def _pack(self, value: Any) -> Any:
        if not isinstance(value, np.ndarray) or value.dtype.kind in "OUT":
            return [str(text) for text in value]
        dtype = "float32" if value.dtype.kind == "f" else "uint8" if value.dtype == np.uint8 else "int32"
        offset = len(self._buffer)
        self._buffer += np.ascontiguousarray(value, dtype=dtype).tobytes()
        return {"dtype": dtype, "shape": value.shape, "from": offset, "to": len(self._buffer)}
