// The strip task with a peer from npm; the same protocol as strip_packers.py.
import { readFileSync } from "node:fs";
import { MaxRectsPacker } from "maxrects-packer/dist/maxrects-packer.mjs";
import potpack from "potpack";

const { sizes, width } = JSON.parse(readFileSync(0, "utf8"));
const peers = {
  // It chooses its own width.
  potpack() {
    const boxes = sizes.map(([w, h]) => ({ w, h }));
    potpack([...boxes]);
    return boxes;
  },
  // It has no strips. Its page grows as it fills, and stays within the width.
  "maxrects-packer"() {
    const boxes = sizes.map(([width, height]) => ({ width, height }));
    const packer = new MaxRectsPacker(width, 4 * width, 0, { pot: false, square: false });
    packer.addArray([...boxes]);
    return boxes;
  },
};

// The quickest of many runs, so that the compiler has warmed up.
let boxes, seconds = Infinity;
for (const end = performance.now() + 500; performance.now() < end; ) {
  const start = performance.now();
  boxes = peers[process.argv[2]]();
  seconds = Math.min(seconds, (performance.now() - start) / 1000);
}
console.log(JSON.stringify({ seconds, corners: boxes.map(({ x, y }) => [x, y]) }));
