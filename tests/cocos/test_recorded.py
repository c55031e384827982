"""Replays outputs recorded from the classes of Cocos Creator 3.8.5 and of its older manager."""

import json
from pathlib import Path

import numpy as np
import pytest

from dynatlas.cocos import DynamicAtlasManager, SpriteFrame, Texture


def recorded(name, key):
    cases = json.loads((Path(__file__).parent / "recorded" / name).read_text())[key]
    return [pytest.param(case, id=case["name"]) for case in cases]


def manager_for(settings, **options):
    names = ("textureSize", "maxFrameSize", "maxAtlasCount", "textureBleeding")
    return DynamicAtlasManager(*(settings[name] for name in names), **options)


@pytest.mark.parametrize("legacy", [False, True])
@pytest.mark.parametrize("scenario", recorded("placements.json", "scenarios"))
def test_every_operation_matches(scenario, legacy):
    manager = manager_for(scenario["settings"], legacy=legacy)
    textures, frames = {}, {}
    for step, op in enumerate(scenario["ops"]):
        expected = op | op.get("old", {}) if legacy else op
        if op["op"] == "insert":
            filters = op.get("filter", ("linear", "linear", "none"))
            texture = Texture(size=(op["w"], op["h"]), filters=filters)
            texture = textures.setdefault(op["tex"], texture)
            frame = SpriteFrame(texture, op.get("rect"), op.get("packable", True))
            if op.get("force"):
                frame.packable = True
            frame = frames.setdefault(op["frame"], frame)
            placement = manager.insert(frame)
            assert (placement and list(placement)) == expected["out"], step
            assert (placement is None) == bool(frame.refusal), step
        elif op["op"] == "delete_frame":
            manager.delete_frame(frames[op["frame"]])
        elif op["op"] == "delete_texture":
            manager.delete_texture(textures[op["tex"]])
        else:
            manager.reset()
        assert len(manager.pages) == expected["pages"], step
    if not legacy:
        assert scenario["end"] == {
            "index": manager.index,
            "cursors": [list(page.cursor) for page in manager.pages],
            "textures": [len(page.textures) for page in manager.pages],
            "unpacked": sorted(i for i, frame in frames.items() if not frame.packed),
        }


@pytest.mark.parametrize("case", recorded("bleeding.json", "cases"))
def test_every_texel_matches(case):
    manager = manager_for(case["settings"])
    for sprite in case["sprites"]:
        pixels = np.frombuffer(bytes.fromhex(sprite["rgba"]), np.uint8)
        frame = SpriteFrame(Texture(pixels.reshape(sprite["h"], sprite["w"], 4)))
        assert manager.insert(frame) == (0, sprite["x"], sprite["y"])
    assert [row.tobytes().hex() for row in manager.pages[0].pixels] == case["page"]
