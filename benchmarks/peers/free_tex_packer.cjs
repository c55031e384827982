// Usage: node free_tex_packer.cjs FOLDER OUTPUT_FOLDER
const fs = require("fs");
const path = require("path");
const { packAsync } = require("free-tex-packer-core");

const [folder, output] = process.argv.slice(2);
const images = fs
  .readdirSync(folder, { recursive: true })
  .filter((name) => name.endsWith(".png"))
  .sort()
  .map((name) => ({ path: name, contents: fs.readFileSync(path.join(folder, name)) }));

packAsync(images, {
  width: 2048,
  height: 2048,
  extrude: 1,
  padding: 0,
  allowRotation: false,
  allowTrim: true,
  detectIdentical: true,
  exporter: "JsonHash",
}).then((files) => {
  for (const file of files) fs.writeFileSync(path.join(output, file.name), file.buffer);
});
