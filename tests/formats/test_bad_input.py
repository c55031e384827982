"""A broken file gets an error or a fault that names it, and nothing else happens."""

import gc
import json
import plistlib
import random
import re
import warnings

import PIL.Image
import pytest

import dynatlas as da
from dynatlas.formats import FORMATS, examine
from dynatlas.formats.limits import MAX_BYTES, MAX_DEPTH
from plain_atlas import make_atlas, make_rich_atlas

BOX = {"x": 0, "y": 0, "w": 4, "h": 4}
ELEMENT = '<SubTexture name="bad" x="0" y="0" width="4" height="4"/>'
ENTITIES = '<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;&a;">]>'


def sheet(entry=None, **document):
    return json.dumps({"frames": {"bad": entry or {"frame": BOX}}, "meta": {}} | document)


def plist(entry, version=2):
    return plistlib.dumps({"frames": {"bad": entry}, "metadata": {"format": version}}).decode()


@pytest.fixture
def write(tmp_path):
    """Writes a descriptor beside an 8x8 a.png."""
    PIL.Image.new("RGBA", (8, 8)).save(tmp_path / "a.png")

    def write(extension, text):
        (path := tmp_path / f"a{extension}").write_text(text, "utf-8")
        return path

    return write


MALFORMED = [
    (".json", "", "line 1"),
    (".json", "[1]", "not an atlas"),
    (".json", '{"frames": 3}', '"frames" must be'),
    (".json", '{"textures": []}', "no page"),
    (".json", sheet({"rotated": True}), "frame 'bad': 'frame' is missing"),
    (".json", sheet([1]), "frame 'bad': a value has the wrong type"),
    (".json", sheet({"frame": BOX | {"x": 0.5}}), "frame 'bad': 0.5 is not a whole number"),
    (".json", sheet({"frame": BOX | {"x": float("nan")}}), "frame 'bad': nan is not a number"),
    (".json", sheet({"frame": BOX | {"x": True}}), "frame 'bad': True is not a number"),
    (".json", sheet({"frame": BOX | {"x": 10**30}}), "frame 'bad'.*out of range"),
    (".json", sheet({"frame": BOX | {"w": -4}}), "frame 'bad'.*negative size"),
    (".json", sheet({"frame": BOX, "rotated": "maybe"}), "frame 'bad': rotated must be"),
    (".json", sheet({"frame": BOX, "sourceSize": {"w": 10**5, "h": 10**5}}), "'bad'.*limit"),
    (".json", sheet({"frame": BOX, "verticesUV": [], "triangles": [[0, 1, 2]]}), "triangles"),
    (".json", sheet(meta={"scale": "0"}), "scale must be above 0"),
    (".json", sheet(meta={"image": "a\0"}), "not a file name"),
    (".json", sheet(animations={"a": "bad"}), "animation 'a' must be a list"),
    (".json", sheet(meta={"frameTags": [{"name": "t", "from": 0, "to": 9}]}), "tag 't'"),
    (".json", '{"frames": {"a": {"frame": {}}, "a": {"frame": {}}}}', "'a' is listed twice"),
    (".json", "[" * 10**6, "nested more than 64"),
    (".plist", "<plist><dict>", "malformed XML.*line 1"),
    (".plist", "<plist><array/></plist>", "not an atlas"),
    (".plist", "bplist00", "Invalid file"),
    (".plist", plist({}, 4), "format 4"),
    (".plist", plist({"frame": "{{1,2},{3}}"}), "frame 'bad'.*should be 4 numbers"),
    (".plist", plist({}).replace("<dict/>", "<dict/><key>bad</key><dict/>"), "listed twice"),
    (".plist", "<plist>" + "<array>" * 10**6, "nested more than 64"),
    (".plist", f"{ENTITIES}<plist><string>&b;</string></plist>", "entities"),
    (".xml", f'{ENTITIES}<TextureAtlas imagePath="&b;"/>', "entities"),
    (".xml", "<a>" * 10**6, "nested more than 64"),
    (".xml", "<layout/>", "0 <TextureAtlas>"),
    (".xml", '<TextureAtlas><sprite n="a"/></TextureAtlas>', "<sprite>"),
    (".xml", f"<TextureAtlas>{ELEMENT.replace('4', 'x')}</TextureAtlas>", "'bad': 'x' is not"),
    (".atlas", "\n", "no page"),
    (".atlas", "a.png\nsize: 8,8\nbad\n  rotate: false\n", "frame 'bad': 'bounds' is missing"),
    (".atlas", "a.png\nbad\nbounds: 1,2,3\n", "frame 'bad'.*should be 4 numbers"),
    (".atlas", "a.png\nbad\nbounds: 0,0,4,4\nrotate: 45\n", "frame 'bad'.*45 degrees"),
    (".atlas", "a.png\nbad\nbounds: 0,0,4,4\nindex: x\n", "frame 'bad'.*'x' is not"),
    (".atlas", "a.png\nbad\nbounds: 0,0,4,4\nui:ok\nbounds: 4,4,4,4\n", "line 5: 'bad'.*colon"),
    (".atlas", "a.png\nsize: 8,8\nui:ok\nbounds: 4,4,4,4\n", "line 4.*colon"),
    (".atlas", "a.png\nsize: 8,8\n\nbad\nbounds: 0,0,4,4\n", "line 5.*blank line"),
    (".txt", "some notes", "not a descriptor"),
]


@pytest.mark.parametrize(("extension", "text", "reason"), MALFORMED, ids=lambda text: text[:30])
def test_a_malformed_descriptor_is_named_with_the_cause(write, extension, text, reason):
    path = write(extension, text)
    for reader in da.load, examine:
        with pytest.raises(ValueError, match=f"^{re.escape(str(path))}: .*{reason}"):
            reader(path)
    assert gc.isenabled()


@pytest.mark.parametrize(
    ("extension", "text", "kind", "frame"),
    [
        (".json", sheet({"frame": BOX | {"x": 5}}), "outside", "bad"),
        (".json", sheet({"frame": BOX | {"y": -1}}), "outside", "bad"),
        (".json", sheet({"frame": BOX, "sourceSize": {"w": 2, "h": 4}}), "trim", "bad"),
        (".json", sheet(animations={"a": ["bad", "gone"]}), "animation", "gone"),
        (".json", sheet(meta={"size": {"w": 16, "h": 16}}), "page-size", None),
        (".atlas", "a.png\nsize: 16,8\nbad\nbounds: 0,0,4,4\n", "page-size", None),
        (".atlas", "a.png\nsize: 16000,16000\nbad\nbounds: 0,0,4,4\n", "page-size", None),
        (".atlas", "a.png\nbad\nbounds: 0,0,4,4\nbad\nbounds: 4,4,4,4\n", "repeated", "bad"),
    ],
)
def test_a_fault_stops_load_but_not_examine(write, extension, text, kind, frame):
    path = write(extension, text)
    atlas, (fault,) = examine(path)
    assert fault[:3] == (kind, path, frame)
    assert list(atlas.frames) == (["bad", "bad~2"] if kind == "repeated" else ["bad"])
    with pytest.raises(ValueError, match=f"^{re.escape(str(path))}: .*{frame or 'a.png is 8x8'}"):
        da.load(path)
    if kind in ("outside", "trim"):
        with pytest.raises(ValueError, match=r"frame 'bad'.*not within"):
            atlas.extract("bad")


@pytest.mark.parametrize("file", ["ui-1.png", "ui-2.json"])
def test_a_missing_or_corrupt_file_of_the_atlas_is_named(tmp_path, file):
    path = make_atlas()[0].save(tmp_path / "ui.json")[0]
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:60])
    with pytest.raises((ValueError, OSError), match=file):
        da.load(path)
    (tmp_path / file).unlink()
    with pytest.raises(FileNotFoundError, match=rf"\.json: .*{file} is missing"):
        da.load(path)


def test_the_limits_are_exact(write):
    def nested(depth):
        return sheet()[:-1] + r', "\\": "\"[[", "x": ' + "[" * (depth - 1) + "]" * (depth - 1) + "}"

    assert list(da.load(write(".json", nested(MAX_DEPTH))).frames) == ["bad"]
    assert da.load(write(".json", sheet(note="[" * 3_000_000, more=[[1]]))).frames
    with pytest.raises(ValueError, match="nested"):
        da.load(write(".json", nested(MAX_DEPTH + 1)))
    with (path := write(".json", sheet())).open("ab") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(ValueError, match=r"a\.json.*128 MiB"):
        da.load(path)
    with pytest.raises(ValueError, match="not a folder"):
        da.load(path.parent)


JUNK = [b"", b"-1", b"0", b"1e999", b"9" * 25, b"2.5", b"null", b"true", b"[]", b"{}", b'""', b"\n"]
JUNK += [b"\0", b"\xff", b":", b",", b"<dict/>", b"<array/>", b"<date>x</date>", b"<data>A</data>"]
TOKEN = re.compile(rb'"[^"]*"|-?\d+|\w+|<string>[^<]*</string>|\{[^{}]*\}|[\s\S]')


def mutate(data, chance):
    for _ in range(chance.randint(1, 3)):
        start, end = chance.choice([match.span() for match in TOKEN.finditer(data)] or [(0, 0)])
        at = chance.randrange(len(data) + 1)
        other = chance.choice([*JUNK, data[at : at + 20], chance.randbytes(1)])
        data = data[:start] + other + data[end:]
    return data


@pytest.mark.parametrize(
    "format",
    [
        "json-hash",
        "phaser",
        "aseprite",
        "plist",
        "plist2",
        "bplist",
        "libgdx",
        "spine4",
        "starling",
    ],
)
def test_fuzzed_descriptors_load_or_name_the_file(tmp_path, format, runs=200):
    row = FORMATS[{"aseprite": "json-array", "bplist": "plist"}.get(format, format)]
    path = make_rich_atlas(pages=1)[0].save(tmp_path / f"ui{row.extension}", row.name)[0]
    clean = path.read_bytes()
    if format == "bplist":
        clean = plistlib.dumps(plistlib.loads(clean), fmt=plistlib.FMT_BINARY)
    elif format == "aseprite":
        keys = [{"frame": 0, "bounds": BOX, "center": BOX, "pivot": BOX}]
        tags = [{"name": "t", "from": 0, "to": 2, "direction": "pingpong"}]
        document = json.loads(clean) | {"meta": {"frameTags": tags, "slices": [{"keys": keys}]}}
        clean = json.dumps(document).encode()
    chance, outcomes = random.Random(format), set()
    for _ in range(runs):
        path.write_bytes(mutate(clean, chance))
        try:
            with warnings.catch_warnings(action="ignore"):
                atlas = da.load(path)
        except (ValueError, OSError) as error:
            assert str(error).startswith(f"{path}: ")
            outcomes.add("refused")
        else:
            for name, frame in atlas.frames.items():
                assert atlas.extract(name).shape[1::-1] == frame.source_size
            outcomes.add("loaded")
    assert outcomes == {"loaded", "refused"}
