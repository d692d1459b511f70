// Requires Tessera's KTX2 decoder to give exactly the texels of Basis Universal's transcoder.
// Usage: node check_basis.mjs TESSERA FOLDER
import {read, write} from 'ktx-parse';
import {createHash} from 'node:crypto';
import {mkdirSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import sharp from 'sharp';

import {encodeKtx2, transcode, transcodeToPng} from './basis.mjs';
import {compare} from './models.mjs';

const [tessera, folder] = process.argv.slice(2);
const noise = (seed, outputLength) => createHash('shake128', {outputLength}).update(seed).digest();

// Noise, ramps and a flat part, which between them need long codes, every prediction and long runs.
function paint(width, height, channels, grey) {
    const random = noise('texels', width * height * channels);
    const pixels = random.map((value, index) => {
        const pixel = Math.floor(index / channels);
        const [x, y] = [pixel % width, Math.floor(pixel / width)];
        const channel = grey && index % channels < 3 ? 0 : index % channels;
        const parts =
            [random[pixel * channels + channel], x * (channel + 1) + y * (3 - channel), 60 * channel + 30];
        return parts[Math.floor(3 * y / height)];
    });
    return sharp(pixels, {raw: {width, height, channels}}).png().toBuffer();
}

// An encoder leaves many modes and partitions unused, so this has random blocks that the transcoder accepts.
async function randomBlocks() {
    const options = {generateMipmap: false, needSupercompression: false, uastcLDRQualityLevel: 0};
    const single = await encodeKtx2(await paint(4, 4, 4), options);
    const candidates = Array.from({length: 12000}, (_, seed) => noise(String(seed), 16));
    const accepted = candidates.filter(block => {
        single.set(block, single.length - block.length);
        return transcode(single);
    });
    const file = read(await encodeKtx2(await paint(512, 256, 4), options));
    file.levels[0].levelData = Buffer.concat(accepted.slice(0, 512 * 256 / 16));
    return write(file);
}

const files = {
    'uastc-random': await randomBlocks()
};
for (const isUASTC of [false, true]) {
    for (const [kind, channels, grey] of [
             ['rgb', 3], ['rgba', 4], ['grey', 3, true], ['grey-alpha', 4, true]]) {
        for (const [width, height] of [[1, 1], [9, 5], [301, 202]]) {
            const options = {isUASTC, generateMipmap: width < 10, qualityLevel: channels === 4 ? 255 : 60};
            files[`${isUASTC ? 'uastc' : 'etc1s'}-${kind}-${width}`] =
                await encodeKtx2(await paint(width, height, channels, grey), options);
        }
    }
}

mkdirSync(folder, {recursive: true});
let failures = 0;
for (const [name, bytes] of Object.entries(files)) {
    const path = join(folder, name);
    writeFileSync(`${path}.ktx2`, bytes);
    writeFileSync(`${path}.png`, await transcodeToPng(bytes));
    const {largest} = compare(tessera, `${path}.png`, `${path}.ktx2`);
    if (largest > 0) {
        console.log(`${name}: texels differ by up to ${largest}`);
        failures++;
    }
}
console.log(`${Object.keys(files).length - failures} of ${
    Object.keys(files).length} KTX2 files equal the transcoder's texels`);
process.exitCode = failures > 0 ? 1 : 0;
