// Draws the pages of one view on a canvas. Names reach the page only as text, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const FIELDS = 7; // Of a frame: x, y, width, height, quarter turns, source width and height.
const [VISIBLE, CLEAR] = [0, 1];
const MOST_OUTLINES = 20000;
const MARGIN = { side: 28, top: 40, bottom: 60 };

// What all panes share.
const state = {
  scale: 1,
  overlay: true,
  outlines: true,
  painted: data.classes.map((_, index) => index !== VISIBLE),
  lit: null, // While searching, the names that match.
  hovered: null,
  selected: null,
};

const percent = (share) => `${(100 * share).toFixed(1)}%`;
const keyOf = (file, name) => `${file}\0${name}`;

function canvasOf(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height });
}

async function loadImage(src) {
  const image = new Image();
  await new Promise((onload, onerror) => Object.assign(image, { onload, onerror, src }));
  return image;
}

function checkerboard() {
  const tile = canvasOf(16, 16);
  const pen = tile.getContext("2d");
  pen.fillStyle = "#222733";
  pen.fillRect(0, 0, 16, 16);
  pen.fillStyle = "#2a303e";
  pen.fillRect(0, 0, 8, 8);
  pen.fillRect(8, 8, 8, 8);
  return pen.createPattern(tile, "repeat");
}

class Page {
  constructor(fields) {
    Object.assign(this, fields);
  }

  async load() {
    this.image = this.art && (await loadImage(this.art));
    const map = await loadImage(this.classes);
    this.overlay = canvasOf(map.width, map.height);
    const pen = this.overlay.getContext("2d", { willReadFrequently: true });
    pen.drawImage(map, 0, 0);
    const greys = pen.getImageData(0, 0, map.width, map.height).data;
    this.map = new Uint8Array(map.width * map.height);
    for (let i = 0; i < this.map.length; i++) this.map[i] = Math.round(greys[4 * i] / data.shade);
    this.paint();
  }

  // Colours the overlay for the classes that are switched on.
  paint() {
    const bytes = data.classes.flatMap(({ color }, index) => [
      ...[1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16)),
      state.painted[index] ? (index === CLEAR ? 48 : 175) : 0,
    ]);
    const palette = new Uint32Array(new Uint8Array(bytes).buffer);
    const image = new ImageData(this.overlay.width, this.overlay.height);
    const texels = new Uint32Array(image.data.buffer);
    for (let i = 0; i < texels.length; i++) texels[i] = palette[this.map[i]];
    this.overlay.getContext("2d").putImageData(image, 0, 0);
  }

  frame(index) {
    const [x, y, width, height, turns, ...source] = this.frames.slice(
      FIELDS * index,
      FIELDS * (index + 1),
    );
    return { page: this, name: this.names[index], x, y, width, height, turns, source };
  }

  // The indices of the frames that meet a rectangle.
  framesWithin(left, top, right, bottom) {
    const found = [];
    for (let at = 0, all = this.frames; at < all.length; at += FIELDS) {
      const across = all[at] < right && all[at] + all[at + 2] > left;
      if (across && all[at + 1] < bottom && all[at + 1] + all[at + 3] > top)
        found.push(at / FIELDS);
    }
    return found;
  }

  classAt(x, y) {
    return this.map[Math.floor(y / this.step) * this.overlay.width + Math.floor(x / this.step)];
  }
}

class Pane {
  constructor(view, canvas) {
    Object.assign(this, { view, canvas, x: 0, y: 0, board: checkerboard() });
    this.pages = view.pages.map((fields) => new Page(fields));
  }

  // A frame by its key. The index is built on first use, as it is slow for a large layout.
  find(key) {
    if (!this.index) {
      this.index = new Map();
      for (const page of this.pages)
        page.names.forEach((name, at) => this.index.set(keyOf(page.file, name), [page, at]));
    }
    const [page, at] = this.index.get(key) ?? [];
    return page?.frame(at);
  }

  // The scale at which a width and height in texels fill the pane.
  scaleFor(width, height) {
    const { clientWidth, clientHeight } = this.canvas;
    const across = Math.max(clientWidth - 2 * MARGIN.side, 1) / width;
    return Math.min(across, Math.max(clientHeight - MARGIN.top - MARGIN.bottom, 1) / height);
  }

  // Sets the pages in rows of at most `limit` texels, and returns the size of the whole.
  flow(limit, gap) {
    let [x, y, width, height] = [0, 0, 1, 1];
    for (const page of this.pages) {
      if (x > 0 && x + page.width > limit) [x, y] = [0, height + 1.8 * gap];
      Object.assign(page, { x, y, headroom: y ? 1.8 * gap : Infinity });
      [width, height] = [Math.max(width, x + page.width), Math.max(height, y + page.height)];
      x += page.width + gap;
    }
    return { x: 0, y: 0, width, height };
  }

  // Tries rows of many lengths, and returns the bounds of those that show the pages largest.
  arrange() {
    const side = Math.sqrt(this.view.area);
    const gap = Math.min(side / 22, side / Math.sqrt(this.pages.length) / 5);
    let best = { scale: 0, limit: 0 };
    for (let limit = side / 4; limit < 6 * side; limit *= 1.03) {
      const { width, height } = this.flow(limit, gap);
      const scale = this.scaleFor(width, height);
      if (scale > best.scale) best = { scale, limit };
    }
    return this.flow(best.limit, gap);
  }

  centre({ x, y, width, height }) {
    const middle = (this.canvas.clientHeight + MARGIN.top - MARGIN.bottom) / 2;
    this.x = this.canvas.clientWidth / 2 - (x + width / 2) * state.scale;
    this.y = middle - (y + height / 2) * state.scale;
  }

  // What lies under a point of the canvas.
  pick(left, top) {
    for (const page of this.pages) {
      const x = Math.floor((left - this.x) / state.scale - page.x);
      const y = Math.floor((top - this.y) / state.scale - page.y);
      if (x < 0 || y < 0 || x >= page.width || y >= page.height) continue;
      const frames = page.framesWithin(x, y, x + 1, y + 1).map((index) => page.frame(index));
      frames.sort((a, b) => a.width * a.height - b.width * b.height);
      return { page, x, y, frames };
    }
  }

  draw() {
    const { canvas } = this;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    const pen = canvas.getContext("2d");
    pen.imageSmoothingEnabled = state.scale * devicePixelRatio < 2;
    pen.imageSmoothingQuality = "medium";
    pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    const shown = this.pages.flatMap((page) => {
      const x = Math.round(this.x + page.x * state.scale);
      const y = Math.round(this.y + page.y * state.scale);
      const far = [canvas.clientWidth - x, canvas.clientHeight - y];
      const [left, top, right, bottom] = [-x, -y, ...far].map((at) => at / state.scale);
      if (right < 0 || bottom < 0 || left > page.width || top > page.height) return [];
      return { page, x, y, frames: page.framesWithin(left, top, right, bottom) };
    });
    const few = shown.reduce((sum, { frames }) => sum + frames.length, 0) <= MOST_OUTLINES;
    for (const { page, x, y, frames } of shown) {
      pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
      pen.translate(x, y);
      this.drawTexels(pen, page);
      if (state.outlines && few) this.drawOutlines(pen, page, frames);
      if (state.lit) this.drawMatches(pen, page, frames);
      this.drawMark(pen, page, state.selected, "#7ab2ff", 3);
      this.drawMark(pen, page, state.hovered, "#fff", 1.5);
      this.drawCaption(pen, page);
    }
  }

  drawTexels(pen, page) {
    const [width, height] = [page.width * state.scale, page.height * state.scale];
    const put = (image) =>
      pen.drawImage(
        image,
        0,
        0,
        page.width / page.step,
        page.height / page.step,
        0,
        0,
        width,
        height,
      );
    pen.fillStyle = this.board;
    pen.fillRect(0, 0, width, height);
    if (page.image) put(page.image);
    else put((page.plain ??= this.silhouette(page)));
    if (state.overlay) put(page.overlay);
    pen.lineWidth = 1;
    pen.strokeStyle = "#465069";
    pen.strokeRect(-0.5, -0.5, width + 1, height + 1);
  }

  // Stands in for the art of a page that has no pixels.
  silhouette(page) {
    const canvas = canvasOf(page.overlay.width, page.overlay.height);
    const pen = canvas.getContext("2d");
    page.names.forEach((_, index) => {
      const [x, y, width, height] = page.frames.slice(FIELDS * index, FIELDS * index + 4);
      pen.fillStyle = `hsl(214 62% ${46 + ((index * 7) % 5) * 4}%)`;
      pen.fillRect(x / page.step, y / page.step, width / page.step, height / page.step);
    });
    return canvas;
  }

  boxOf(page, index) {
    return page.frames.slice(FIELDS * index, FIELDS * index + 4).map((at) => at * state.scale);
  }

  drawOutlines(pen, page, frames) {
    pen.strokeStyle = page.image ? "#ffffff38" : "#0d101690";
    for (const index of frames) {
      const [x, y, width, height] = this.boxOf(page, index);
      if (Math.min(width, height) >= 6) pen.strokeRect(x + 0.5, y + 0.5, width - 1, height - 1);
    }
  }

  // Dims all but the frames that the search matches.
  drawMatches(pen, page, frames) {
    const matches = frames.filter((index) => state.lit.has(page.names[index]));
    // Frames that share a place would cancel out under the even-odd rule.
    const boxes = new Map(matches.map((i) => this.boxOf(page, i)).map((box) => [`${box}`, box]));
    const veil = new Path2D();
    veil.rect(0, 0, page.width * state.scale, page.height * state.scale);
    if (boxes.size > MOST_OUTLINES) return;
    for (const box of boxes.values()) veil.rect(...box);
    pen.fillStyle = "#0d1016c8";
    pen.fill(veil, "evenodd");
    pen.strokeStyle = "#7ab2ff";
    for (const box of boxes.values()) pen.strokeRect(...box);
  }

  drawMark(pen, page, key, color, lineWidth) {
    const frame = key && this.find(key);
    if (frame?.page !== page) return;
    const box = [frame.x, frame.y, frame.width, frame.height].map((at) => at * state.scale);
    Object.assign(pen, { strokeStyle: "#000b", lineWidth: lineWidth + 2 }).strokeRect(...box);
    Object.assign(pen, { strokeStyle: color, lineWidth }).strokeRect(...box);
  }

  // The longest caption that fits above the page.
  drawCaption(pen, page) {
    const size = `${page.width} × ${page.height}`;
    const figures = `${size}   ${percent(page.occupancy)}`;
    const captions = [`${page.label}   ${figures}`, figures, size];
    const caption = captions.find(
      (text) => pen.measureText(text).width <= page.width * state.scale,
    );
    pen.fillStyle = "#929cae";
    if (caption && page.headroom * state.scale > 20) pen.fillText(caption, 0, -8);
  }
}
