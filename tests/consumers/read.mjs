// Has real engines read descriptors, and prints what they made of them.
//
// Reads [{engine, path}] as JSON from standard input, and prints {frames, animations} for each.
// A frame's `from` and `to` are where the engine's UVs put the top left and the bottom right
// corner of the upright sprite, in texels, so they hold its rectangle and its rotation.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { runInNewContext } from "node:vm";

const require = createRequire(import.meta.url);
const text = (path) => readFileSync(path, "utf8");
const texel = (u, v, page) => [Math.round(u * page.width), Math.round(v * page.height)];

function pngSize(descriptor, image) {
  const bytes = readFileSync(join(dirname(descriptor), image));
  return { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) };
}

async function pixi(path, isSibling = false) {
  globalThis.navigator ??= { userAgent: "" };
  const { Spritesheet, Texture, TextureSource } = await import("pixi.js");
  const data = JSON.parse(text(path));
  const page = pngSize(path, data.meta.image);
  const sheet = new Spritesheet(new Texture({ source: new TextureSource(page) }), data);
  await sheet.parse();
  const texels = (...points) => points.map((point) => Math.round(point * sheet.resolution));
  const result = { scale: sheet.resolution, animations: {} };
  result.frames = Object.entries(sheet.textures).map(([name, texture]) => ({
    name,
    image: data.meta.image,
    from: texel(texture.uvs.x0, texture.uvs.y0, page),
    to: texel(texture.uvs.x2, texture.uvs.y2, page),
    offset: texels(texture.trim?.x ?? 0, texture.trim?.y ?? 0),
    source: texels(texture.orig.width, texture.orig.height),
    pivot: texture.defaultAnchor && [texture.defaultAnchor.x, texture.defaultAnchor.y],
    borders: texture.defaultBorders &&
      ["left", "top", "right", "bottom"].map((side) => texture.defaultBorders[side]),
  }));
  for (const [name, textures] of Object.entries(sheet.animations)) {
    result.animations[name] = textures.map((texture) => texture?.label);
  }
  for (const name of isSibling ? [] : data.meta.related_multi_packs ?? []) {
    const sibling = await pixi(join(dirname(path), name), true);
    result.frames.push(...sibling.frames);
    Object.assign(result.animations, sibling.animations);
  }
  return result;
}

// Phaser's root needs a browser, but its parsers and its Frame do not.
function phaserFrames(path, image, parser, data) {
  const Frame = require("phaser/src/textures/Frame");
  const page = pngSize(path, image);
  const frames = [];
  const texture = {
    source: [page],
    customData: {},
    add: (...place) => frames[frames.push(new Frame(texture, ...place)) - 1],
  };
  require(`phaser/src/textures/parsers/${parser}`)(texture, 0, data);
  return frames.slice(1).map((frame) => {
    const { x, y, w, h } = frame.data.scale9Borders;
    return {
      name: frame.name,
      image,
      from: texel(frame.u0, frame.v0, page),
      to: texel(frame.u1, frame.v1, page),
      offset: [frame.x, frame.y],
      // Phaser's XML parser swaps the two sizes of a trimmed frame.
      source: parser === "AtlasXML" && frame.trimmed
        ? [frame.data.spriteSourceSize.w, frame.data.spriteSourceSize.h]
        : [frame.realWidth, frame.realHeight],
      pivot: frame.customPivot ? [frame.pivotX, frame.pivotY] : undefined,
      borders: frame.scale9 ? [x, y, frame.realWidth - x - w, frame.realHeight - y - h] : undefined,
    };
  });
}

function phaser(path) {
  const data = JSON.parse(text(path));
  const frames = (data.textures ?? [data]).flatMap((page) => {
    const parser = Array.isArray(page.frames) ? "JSONArray" : "JSONHash";
    return phaserFrames(path, page.image ?? data.meta.image, parser, page);
  });
  return { frames };
}

function phaserXml(path) {
  const { DOMParser } = require("@xmldom/xmldom");
  const xml = new DOMParser().parseFromString(text(path), "text/xml");
  for (const { attributes } of Array.from(xml.getElementsByTagName("SubTexture"))) {
    for (const one of Array.from(attributes)) attributes[one.name] = one; // As in a browser.
  }
  const image = xml.documentElement.getAttribute("imagePath");
  return { frames: phaserFrames(path, image, "AtlasXML", xml) };
}

// `uvs` are an attachment's, which go clockwise from its bottom left corner.
function spineFrame(region, uvs) {
  return {
    name: region.indexed ? `${region.name}_${region.index}` : region.name,
    image: region.page.name,
    from: texel(uvs[2], uvs[3], region.page),
    to: texel(uvs[6], uvs[7], region.page),
    offset: [region.offsetX, region.originalHeight - region.offsetY - region.height],
    source: [region.originalWidth, region.originalHeight],
  };
}

async function spine4(path) {
  const spine = await import("@esotericsoftware/spine-core");
  const atlas = new spine.TextureAtlas(text(path));
  const frames = atlas.regions.map((region) => {
    const attachment = new spine.RegionAttachment(region.name, region.name);
    attachment.region = region;
    attachment.updateRegion();
    // This runtime gives a region without an index the index 0.
    region.indexed = atlas.regions.some((other) => other.name === region.name && other.index > 0);
    const split = region.values?.[region.names.indexOf("split")];
    const borders = split && [split[0], split[2], split[1], split[3]];
    return { ...spineFrame(region, attachment.uvs), borders };
  });
  return { frames, premultiplied: atlas.pages.every((page) => page.pma) };
}

let oldSpine;

function spine3(path) {
  const source = require.resolve("phaser/plugins/spine/src/runtimes/spine-canvas.js");
  const spine = (oldSpine ??= runInNewContext(`${text(source)}\nspine`));
  const atlas = new spine.TextureAtlas(
    text(path),
    (image) => new spine.FakeTexture(pngSize(path, image)),
  );
  const frames = atlas.regions.map((region) => {
    const attachment = new spine.RegionAttachment(region.name);
    attachment.setRegion(region);
    region.indexed = region.index >= 0;
    return spineFrame(region, attachment.uvs);
  });
  return { frames };
}

const engines = { pixi, phaser, phaserXml, spine3, spine4 };
const results = [];
for (const { engine, path } of JSON.parse(text(0))) results.push(await engines[engine](path));
console.log(JSON.stringify(results));
