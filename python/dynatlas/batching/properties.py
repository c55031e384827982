"""A float texture that gives every sprite of one draw call its own values."""

from collections.abc import Hashable, Iterable, Mapping
from typing import overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .. import _core
from ..checks import whole_number
from ..locking import Locked, locked
from ..uv import columns
from . import shaders
from .fields import Field, FieldLayout

Floats = NDArray[np.float32]
Region = tuple[int, int, int, int]
_FLOAT, _ID = np.dtype(np.float32), np.dtype(np.int64)


class PropertyAtlas(Locked):
    """Named float fields for each instance, in an RGBA32F texture.

    `fields` maps each name to its number of floats. A sprite carries its instance's id in its
    vertex colour. `layout="published"` is the 128-column layout that existing shaders read.
    A call that fails changes nothing, and threads may share the atlas.
    """

    def __init__(
        self, fields: Mapping[str, int], *, layout: str = "grid", max_instances: int | None = None
    ) -> None:
        super().__init__()
        self._layout = FieldLayout(fields, layout)
        most = self._layout.most_instances
        self.max_instances = (
            most if max_instances is None else whole_number(max_instances, "max_instances", 1, most)
        )
        self._texture = self._layout.blank(1)
        self._live = np.zeros(self._layout.columns, np.bool_)
        self._issued = 0
        self._recycled: list[int] = []
        self._ids: dict[Hashable, int] = {}
        self._keys: dict[int, Hashable] = {}
        self._dirty: tuple[int, int] | None = (0, len(self._live) - 1)  # The first and last id.

    @property
    def fields(self) -> dict[str, int]:
        return {name: field.width for name, field in self._layout.fields.items()}

    @property
    def texture(self) -> Floats:
        """A read-only (height, width, 4) view. Ask again after adding, since the texture grows."""
        view = self._texture.view()
        view.flags.writeable = False
        return view

    @property
    def size(self) -> tuple[int, int]:
        """The texture's width and height."""
        return self._texture.shape[1], self._texture.shape[0]

    @property
    def ids(self) -> NDArray[np.intp]:
        """The ids in use, in ascending order."""
        return np.flatnonzero(self._live)

    def __len__(self) -> int:
        return self._issued - len(self._recycled)

    def id_of(self, key: Hashable) -> int | None:
        """The id that was added under `key`, if it has not been removed."""
        return self._ids.get(key)

    def add(self, /, key: Hashable = None, **values: ArrayLike) -> int:
        """Return the id of a new instance. A known `key` keeps its id, and `values` update it."""
        return int(self.add_many([key], **values)[0])

    @locked
    def add_many(self, keys: int | Iterable[Hashable], /, **values: ArrayLike) -> NDArray[np.int64]:
        """Add a number of instances, or one for each key, and return their ids.

        Raises ValueError if that would make more than `max_instances`.
        """
        if isinstance(keys, str):
            raise TypeError(f"keys must be a count or several keys, not {keys!r}")
        if not isinstance(keys, Iterable):
            count = whole_number(keys, "the count", 0)
            rows = self._rows(values, count)
            ids = self._issue(count)
        else:
            keys = list(keys)
            rows = self._rows(values, len(keys))
            ids = self._issue_for(keys)
        self._write(ids, rows)
        return ids

    def set(self, ids: ArrayLike, /, **values: ArrayLike) -> None:
        """Change fields of one id or many. A value is one for all, or one row for each id."""
        chosen = _as_ids(ids)
        rows = self._rows(values, len(chosen))
        with self.lock:  # The decorator would cost as much as writing 200 values.
            self._write(chosen, rows)

    @overload
    def get(self, /, ids: ArrayLike) -> dict[str, Floats]: ...
    @overload
    def get(self, /, ids: ArrayLike, name: str) -> Floats: ...
    @locked
    def get(self, ids: ArrayLike, name: str | None = None) -> Floats | dict[str, Floats]:
        """Return a copy of one field of one id or many, or of all fields by name."""
        if name is None:
            return {each: self.get(ids, each) for each in self._layout.fields}
        start, width = self._field(name)
        chosen = self._in_use(ids)
        texels = self._layout.instances(self._texture)[
            chosen, start // 4 : (start + width + 3) // 4
        ]
        floats = texels.reshape(len(chosen), 4 * texels.shape[1])[:, start % 4 :][:, :width]
        found: Floats = floats[:, 0] if width == 1 else floats
        return found if np.ndim(ids) else found[0]

    @locked
    def remove(self, ids: ArrayLike) -> None:
        """Free one id or many, and forget their keys. Later instances use them again."""
        chosen = np.sort(self._in_use(ids))[::-1]
        if (twice := chosen[1:][chosen[1:] == chosen[:-1]]).size:
            raise ValueError(f"id {twice[0]} is given twice")
        self._live[chosen] = False
        freed = chosen.tolist()
        self._recycled += freed
        for each in self._keys.keys() & freed:
            del self._ids[self._keys.pop(each)]

    @locked
    def colors(self, ids: ArrayLike, alpha: ArrayLike = 255) -> NDArray[np.uint8]:
        """Return the (n, 4) vertex colours that carry `ids`. `alpha` (0 to 255) is the user's."""
        chosen = self._in_use(ids)
        alphas = columns.color_bytes(alpha, "alpha", 1, len(chosen))
        colors = chosen.astype("<u4").view(np.uint8).reshape(-1, 4)
        if self._layout.published:
            colors[:, 1:3] = self._layout.texels, self._layout.columns
        colors[:, 3:] = alphas
        return colors

    def decode(self, colors: ArrayLike) -> NDArray[np.int64]:
        """Return the ids that (n, 4) `colors` carry."""
        words = columns.color_bytes(colors, "colors", 4, None).view("<u4")[:, 0]
        return words.astype(np.int64) & (0xFF if self._layout.published else 0xFFFFFF)

    @property
    def dirty(self) -> bool:
        """Whether the texture has changed since `take_dirty`."""
        return self._dirty is not None

    @property
    @locked
    def dirty_region(self) -> Region | None:
        """x, y, width and height of a box round the changes. After growth, the whole texture."""
        return self._dirty and self._layout.region(*self._dirty)

    @locked
    def take_dirty(self) -> Region | None:
        """Return `dirty_region` and clear it. Call it once a frame, and upload that region."""
        region, self._dirty = self.dirty_region, None
        return region

    def glsl(self) -> str:
        """Return `property_NAME(color)` for each field, for either stage of your own shader."""
        return shaders.accessors(self._layout, cocos=False)

    def shader(self, code: str = "", dialect: str = "330") -> shaders.Shader:
        """Return a sprite shader in GLSL "330" or "300 es".

        `code` are statements that change `color`, the sprite's texel. They may read `v_uv`, and
        each field as `property_NAME(v_color)`.
        """
        return shaders.shader(shaders.property_program(self._layout, code), dialect)

    def effect(self, code: str = "") -> str:
        """Return the same program as the text of a Cocos Creator 3.8 `.effect` file."""
        return shaders.effect(shaders.property_program(self._layout, code))

    def additive(self, name: str | None = None) -> str:
        """Return the `code` of the sample effect: add a field's RGB, and multiply by its alpha."""
        name = next(iter(self._layout.fields)) if name is None else name
        if self._field(name).width != 4:
            raise ValueError(f"the additive effect needs a field of 4 floats, and {name!r} is not")
        return (
            f"vec4 added = property_{name}(v_color);\n"
            "color = vec4(color.rgb + added.rgb, color.a * added.a);"
        )

    def __repr__(self) -> str:
        return "<PropertyAtlas {}: {} instances in {}x{}>".format(
            self.fields, len(self), *self.size
        )

    def _field(self, name: str) -> Field:
        if name not in self._layout.fields:
            raise ValueError(f"unknown field {name!r}; choose from {', '.join(self.fields)}")
        return self._layout.fields[name]

    def _rows(self, values: Mapping[str, ArrayLike], count: int) -> list[tuple[Field, Floats]]:
        rows = []
        for name, value in values.items():
            field = self._field(name)
            rows.append((field, columns.plain_rows(value, name, field.width, count, _FLOAT)))
        return rows

    def _span(self, ids: NDArray[np.int64]) -> tuple[int, int]:
        return _core.span_of_ids(ids, self._issued, self._live, bool(self._recycled))

    def _in_use(self, ids: ArrayLike) -> NDArray[np.int64]:
        chosen = _as_ids(ids)
        self._span(chosen)
        return chosen

    def _write(self, ids: NDArray[np.int64], rows: list[tuple[Field, Floats]]) -> None:
        first, last = self._span(ids)
        for (start, width), table in rows:
            if width <= 4:
                self._write_texel(ids, start, width, table)
                continue
            for done in range(0, width, 4):
                part = table.reshape(-1, width)[:, done : done + 4].copy()
                self._write_texel(ids, start + done, part.shape[1], part)
        if rows and len(ids):
            low, high = self._dirty or (first, last)
            self._dirty = (first if first < low else low), (last if last > high else high)

    def _write_texel(self, ids: NDArray[np.int64], start: int, width: int, table: Floats) -> None:
        layout = self._layout
        _core.write_properties(self._texture, layout.offset(start), layout.step, width, ids, table)

    def _issue(self, count: int) -> NDArray[np.int64]:
        """Take ids, the recycled ones first, and give each a blank instance."""
        if len(self) + count > self.max_instances:
            raise ValueError(
                f"the property atlas is full: it holds {len(self):,} instances of at most "
                f"{self.max_instances:,}, and cannot take {count:,} more"
            )
        reused = min(count, len(self._recycled))
        issued = self._issued + count - reused
        if issued > len(self._live):
            self._grow(issued)
        ids = np.arange(self._issued - reused, issued, dtype=np.int64)
        if reused:
            old = ids[:reused]
            old[::-1] = self._recycled[-reused:]
            del self._recycled[-reused:]
            self._live[old] = True
            blank = self._layout.instances(self._layout.blank(1))[:1].reshape(1, -1)
            self._write(old, [(Field(0, blank.size), blank)])
        self._live[self._issued : issued] = True
        self._issued = issued
        return ids

    def _issue_for(self, keys: list[Hashable]) -> NDArray[np.int64]:
        """The id of each key. Every None gets a new one."""
        new = [key for key in dict.fromkeys(keys) if key is not None and key not in self._ids]
        fresh = self._issue(len(new) + sum(key is None for key in keys)).tolist()
        self._ids.update(zip(new, fresh, strict=False))
        self._keys.update(zip(fresh, new, strict=False))
        keyless = iter(fresh[len(new) :])
        return np.array([next(keyless) if k is None else self._ids[k] for k in keys], np.int64)

    def _grow(self, instances: int) -> None:
        per_band = self._layout.columns
        doubled = 1 << ((instances - 1) // per_band).bit_length()
        bands = min(doubled, -(-self.max_instances // per_band))
        texture, live = self._layout.blank(bands), np.zeros(bands * per_band, np.bool_)
        texture[: len(self._texture)], live[: len(self._live)] = self._texture, self._live
        self._texture, self._live = texture, live
        self._dirty = 0, len(live) - 1


def _as_ids(ids: ArrayLike) -> NDArray[np.int64]:
    array = np.asarray(ids)
    if array.dtype is _ID and array.ndim == 1 and array.flags.carray:
        return array
    if array.size and array.dtype.kind not in "iu":
        raise TypeError(f"ids must be integers, not values of type {array.dtype}")
    if array.ndim > 1:
        raise ValueError(f"ids must have shape () or (n,), not {array.shape}")
    return columns.plain(array, np.int64)
