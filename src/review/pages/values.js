// The values of an image's pixels, as its file has them. A canvas cannot give them: it holds 8 bits, and
// premultiplies by alpha.

const SAMPLE_ARRAYS = [Uint8Array, Uint16Array, Float32Array]; // by tsr_channel_type
const decodedPictures = new WeakMap();

function bytesFromBase64(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return bytes;
}

function inflate(parts) {
  return new Response(new Blob(parts).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}

function paeth(left, up, corner) {
  const [a, b, c] = [Math.abs(up - corner), Math.abs(left - corner), Math.abs(left + up - 2 * corner)];
  return a <= b && a <= c ? left : b <= c ? up : corner;
}

const PNG_PREDICTORS = [() => 0, (left) => left, (left, up) => up, (left, up) => (left + up) >> 1, paeth];
const PNG_CHANNELS = { 0: 1, 4: 2, 2: 3, 6: 4 }; // by colour type

// For the PNGs that Tessera writes into a page: 8 bits, with no palette or interlacing.
async function decodePng(file) {
  const words = new DataView(file.buffer);
  const [width, height, channels] = [words.getUint32(16), words.getUint32(20), PNG_CHANNELS[file[25]]];
  const parts = [];
  for (let at = 8; at < file.length; at += 12 + words.getUint32(at)) {
    const name = String.fromCharCode(...file.subarray(at + 4, at + 8));
    if (name === "IDAT") parts.push(file.subarray(at + 8, at + 8 + words.getUint32(at)));
  }
  const filtered = new Uint8Array(await inflate(parts));
  const stride = width * channels;
  const samples = new Uint8Array(stride * height);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    const predict = PNG_PREDICTORS[filtered[from++]];
    for (let x = 0; x < stride; x++, to++) {
      const left = x >= channels ? samples[to - channels] : 0;
      const up = y > 0 ? samples[to - stride] : 0;
      const corner = x >= channels && y > 0 ? samples[to - stride - channels] : 0;
      samples[to] = filtered[from++] + predict(left, up, corner);
    }
  }
  return { channels, samples };
}

// An image of more than 8 bits carries its samples: a byte for the channels, one for the type, and a zlib stream.
async function decodePicture(picture) {
  if (!picture.dataset.values) return decodePng(bytesFromBase64(picture.src.slice(picture.src.indexOf(",") + 1)));
  const bytes = bytesFromBase64(picture.dataset.values);
  return { channels: bytes[0], samples: new SAMPLE_ARRAYS[bytes[1]](await inflate([bytes.subarray(2)])) };
}

// With the fewest digits that tell it from every other float.
function formatFloat(value) {
  let digits = 1;
  while (digits < 9 && Math.fround(value.toPrecision(digits)) !== value) digits++;
  return Number(value.toPrecision(digits));
}

// "203 203 206 15", for an <img> of the page.
async function pixelText(picture, x, y) {
  if (x >= picture.naturalWidth || y >= picture.naturalHeight) return "outside";
  if (!decodedPictures.has(picture)) decodedPictures.set(picture, decodePicture(picture));
  const { channels, samples } = await decodedPictures.get(picture);
  const first = (y * picture.naturalWidth + x) * channels;
  const values = [...samples.subarray(first, first + channels)];
  return (samples instanceof Float32Array ? values.map(formatFloat) : values).join(" ");
}
