// Puts each model through gltfpack and `gltf-transform optimize`, and renders every result under --strict.
// Each must also look as it does once the encoders' own decoders have unpacked it.
// Usage: node check_compression.mjs TESSERA ASSETS FOLDER [PATTERN]; FOLDER keeps the files between runs.
import {KHRTextureBasisu} from '@gltf-transform/extensions';
import {existsSync, mkdirSync, renameSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import sharp from 'sharp';

import {encodeKtx2, transcodeToPng} from './basis.mjs';
import {compare, findModels, io, readModel, run} from './models.mjs';

// A filter's or a dequantizer's last bit may move an edge by a sample.
const MOST_FLIP = 0.002;
const PACKING = /meshopt|draco|webp|basisu/;
const SETTINGS = [
    '--size', '96x96', '--time', 0.4, '--set', 'ao.method=none', '--set', 'objects.0.cast_shadows=false',
    '--quiet', '--strict'
];

const [tessera, assets, folder, only = ''] = process.argv.slice(2);

function runTool(name, ...words) {
    const {ok, message} = run(fileURLToPath(new URL(`node_modules/.bin/${name}`, import.meta.url)), ...words);
    if (!ok) {
        throw new Error(message || `${name} failed`);
    }
}

function gltfpack(...options) {
    return (input, output) => runTool('gltfpack', '-i', input, '-o', output, ...options);
}

function optimize(input, output, compress, textures) {
    runTool(
        'gltf-transform', 'optimize', input, output, '--compress', compress, '--texture-compress', textures,
        '--texture-size', 512);
}

// Neither tool's npm build can write KTX2 by itself, so the textures are encoded afterwards, and small.
async function packToKtx2(input, output, isUASTC) {
    gltfpack()(input, output);
    const document = await io.read(output);
    for (const texture of document.getRoot().listTextures()) {
        const small = await sharp(texture.getImage()).resize(64, 64, {fit: 'fill'}).png().toBuffer();
        texture.setImage(await encodeKtx2(small, {isUASTC})).setMimeType('image/ktx2');
        document.createExtension(KHRTextureBasisu).setRequired(true);
    }
    await io.write(output, document);
}

const RECIPES = {
    'gltfpack': gltfpack('-mi', '-vi'),
    'gltfpack-ext': gltfpack('-cc', '-ce', 'ext', '-vpf'),
    'gltfpack-khr': gltfpack('-cz', '-ce', 'khr', '-vn', 12, '-vc', 12),
    'meshopt-webp': (input, output) => optimize(input, output, 'meshopt', 'webp'),
    'draco': (input, output) => optimize(input, output, 'draco', 'auto'),
    'etc1s': (input, output) => packToKtx2(input, output, false),
    'uastc': (input, output) => packToKtx2(input, output, true),
};

// Leaves the JSON as it is but for its compression, so that no extension is lost on the way.
async function unpack(input, output) {
    const document = await readModel(input);
    for (const texture of document.getRoot().listTextures()) {
        const kind = texture.getMimeType();
        if (kind === 'image/ktx2' || kind === 'image/webp') {
            const image = texture.getImage();
            texture.setImage(
                await (kind === 'image/ktx2' ? transcodeToPng(image) : sharp(image).png().toBuffer()));
            texture.setMimeType('image/png');
        }
    }
    document.getRoot()
        .listExtensionsUsed()
        .filter(used => PACKING.test(used.extensionName))
        .forEach(used => used.dispose());
    await io.write(output, document);
}

async function make(output, maker, input) {
    if (!existsSync(output)) {
        await maker(input, `${output}.part.glb`);
        renameSync(`${output}.part.glb`, output);
    }
}

const tally = {
    rendered: 0,
    compared: 0,
    failed: 0,
    unmade: 0
};

function render(label, path, picture) {
    const {ok, message} = run(tessera, 'render', path, '-o', picture, ...SETTINGS);
    tally[ok ? 'rendered' : 'failed']++;
    if (!ok) {
        console.log(`FAILED ${label}: ${message}`);
    }
    return ok;
}

// Whether the other tools managed it.
async function attempt(label, work) {
    try {
        await work();
        return true;
    } catch (error) {
        console.log(`skipped ${label}: ${error.message.split('\n')[0]}`);
        tally.unmade++;
        return false;
    }
}

mkdirSync(folder, {recursive: true});
for (const model of findModels(assets, only)) {
    render(model.name, model.path, join(folder, `${model.name}.png`));
    for (const [recipe, maker] of Object.entries(RECIPES)) {
        const label = `${model.name} ${recipe}`;
        const stem = join(folder, `${model.name}.${recipe}`);
        if (!await attempt(label, () => make(`${stem}.glb`, maker, model.path)) ||
            !render(label, `${stem}.glb`, `${stem}.png`) || recipe === 'gltfpack' ||
            !await attempt(`${label} unpacked`, () => make(`${stem}.unpacked.glb`, unpack, `${stem}.glb`)) ||
            !render(`${label} unpacked`, `${stem}.unpacked.glb`, `${stem}.unpacked.png`)) {
            continue;
        }
        const {flip} = compare(tessera, `${stem}.unpacked.png`, `${stem}.png`);
        tally[flip > MOST_FLIP ? 'failed' : 'compared']++;
        if (flip > MOST_FLIP) {
            console.log(`FAILED ${label}: FLIP ${flip.toFixed(4)} from the unpacked file`);
        }
    }
}
console.log(
    `${tally.rendered} files rendered under --strict, ${tally.compared} matched their unpacked copies, ` +
    `${tally.failed} failed, and the other tools could not make ${tally.unmade}`);
process.exitCode = tally.failed > 0 ? 1 : 0;
