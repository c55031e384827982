"""Past each limit that the docs state, the refusal needs little memory and little time."""

import json
import re
import struct
import subprocess
import sys
import zlib

import pytest
from PIL import Image

# The caps are on top of what the process has, since AddressSanitizer reserves terabytes.
CAPPED = """
import resource, sys, time
import numpy as np, PIL.Image
import dynatlas as da, dynatlas._core

DOT = np.ones((1, 1, 4), np.uint8)

def vast(*shape, dtype=np.uint8):
    return np.broadcast_to(np.ones((), dtype), shape)

mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (mapped + 2**28,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (int(time.process_time()) + 3,) * 2)
try:
    eval(sys.argv[1])
except ValueError as error:
    print(error)
"""

REFUSALS = {
    "da.pack([(1, 1)], (32768, 8))": "32767",
    "da.pack([(1, 1)], (8, 32767), padding=1)": "32766",
    "da.pack([(32768, 1)], (32767, None))": "does not fit",
    "da.pack(vast(16_000_001, 2, dtype=int))": "16,000,000",
    "da.build({'a': DOT}, page=(32768, 32768))": "32767",
    "da.build({'a': DOT}, extrude=257)": "256",
    "da.extrude(DOT, 30000)": "256",
    "da.build({'a': DOT}, mip_levels=9)": "mip_levels",
    "da.build({'a': DOT}, scale=100_000)": "limit|fit",
    "da.read_image('vast.png')": "268,435,456",
    "da.read_image('vast.bmp')": "limit",
    "da.read_image('heavy.png')": "2 GiB",
    "da.Atlas([vast(1, 16384, 4)], {}).save('a.json', page_format='webp')": "16383",
    "da.load('heavy.json')": "128 MiB",
    "da.load('deep.json')": "64 levels",
    "da.load('deep.xml')": "64 levels",
    "da.load('deep.plist')": "64 levels",
    "da.load('laughs.xml')": "entities",
    "da.load('source.json')": "268,435,456",
    "da.load('tags.json')": "10,000,000",
    "da.load('stretched.atlas')": "a.png is 8x8",
    "da.Allocator((32768, 1))": "32767",
    "da.DynamicAtlas((32767, 8), padding=1)": "32766",
    "da.DynamicAtlas(max_pages=4097)": "4096",
    "da.cocos.DynamicAtlasManager(32768)": "32767",
    "da.simulate('long.csv')": "line 3.*10,000,000",
    "da.PropertyAtlas({'a': 257})": "256",
    "da.PropertyAtlas({'a': 1}).add_many(2**24 + 1, a=1)": "16,777,216",
    "da.uv.draw(DOT, np.zeros((4, 2)), (8193, 8193))": "8192",
}


def png_header(width, height):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">4sIIBBBBB", b"IHDR", width, height, 8, 6, 0, 0, 0)
    chunks = header, b"IDAT" + zlib.compress(bytes(99)), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("limits")
    Image.new("RGBA", (8, 8)).save(folder / "a.png")
    (folder / "vast.png").write_bytes(png_header(16385, 16384))
    bitmap = struct.pack("<2s8xIIiiHH24x", b"BM", 54, 40, 16385, 16384, 1, 24)
    (folder / "vast.bmp").write_bytes(bitmap)
    for name, size in ("heavy.png", 2**31 + 1), ("heavy.json", 2**27 + 1):
        with (folder / name).open("wb") as file:
            file.truncate(size)

    frame, meta = {"frame": {"x": 0, "y": 0, "w": 4, "h": 4}}, {"image": "a.png"}
    tags = {"frameTags": [{"name": "t", "from": 0, "to": 3199}] * 3200}
    source = {"sourceSize": {"w": 16385, "h": 16384}}
    entities = "".join(f'<!ENTITY e{k + 1} "{f"&e{k};" * 10}">' for k in range(12))
    texts = {
        "deep.json": '{"frames": ' + "[" * 10**7,
        "deep.xml": "<TextureAtlas>" + "<a>" * 10**6,
        "deep.plist": "<plist>" + "<array>" * 10**6,
        "laughs.xml": f'<!DOCTYPE a [<!ENTITY e0 "ha">{entities}]><TextureAtlas a="&e12;"/>',
        "source.json": json.dumps({"frames": {"a": frame | source}, "meta": meta}),
        "tags.json": json.dumps({"frames": dict.fromkeys(range(3200), frame), "meta": meta | tags}),
        "stretched.atlas": "a.png\nsize: 16000,16000\na\nbounds: 0,0,4,4\n",
        "long.csv": "width,height,count\n1,1,9000000\n2,2,1000001\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    return folder


def run_capped(call, folder):
    command = [sys.executable, "-c", CAPPED, call]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.parametrize("call", REFUSALS)
def test_the_refusal_is_quick(call, folder):
    done = run_capped(call, folder)
    assert done.returncode == 0, done.stderr
    assert re.search(REFUSALS[call], done.stdout)


def test_the_cap_on_memory_holds(folder):
    assert "MemoryError" in run_capped("np.ones(2**29, np.uint8)", folder).stderr
