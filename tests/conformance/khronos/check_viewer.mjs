// Renders each model with Tessera and with Khronos's sample renderer, under one camera and panorama, and
// lists FLIP. Each picture in OUT has Khronos's render, Tessera's and the heat map, from the left. Usage:
// node check_viewer.mjs TESSERA ASSETS PANORAMA FOLDER OUT [PATTERN] FOLDER keeps Khronos's renders between
// runs, and $CHROMIUM names the browser.
import {getBounds} from '@gltf-transform/core';
import {createHash} from 'node:crypto';
import {existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, extname, join, resolve} from 'node:path';
import {fileURLToPath} from 'node:url';
import puppeteer from 'puppeteer-core';
import sharp from 'sharp';

import {compare, findModels, median, readModel, run} from './models.mjs';
import {withoutSun} from './radiance.mjs';

const SIDE = 256;
const TIME = 0.4;
const FOV = 35;
const [AZIMUTH, ELEVATION] = [20, 15];
const BRIGHTEST_STOPS = 3;  // Khronos's filter misjudges the power of a sun that is a few texels wide
const MEAN_RADIANCE = 0.9;  // dark pictures would hide differences
const BACKDROP = 60;
const MOST_MEDIAN = 0.05;
const NOTABLE = 0.1;

// Nothing listens there: the browser's requests are answered from files.
const ORIGIN = 'http://localhost';
const HERE = dirname(fileURLToPath(import.meta.url));
const [tessera, assets, original, folder, out, only = ''] =
    process.argv.slice(2).map((word, i) => i < 5 ? resolve(word) : word);

const panorama = join(folder, 'panorama.hdr');

const radians = degrees => degrees * Math.PI / 180;
const dot = (a, b) => a.reduce((sum, value, axis) => sum + value * b[axis], 0);

// As near as shows every corner of the model's box.
async function fitCamera(path) {
    const root = (await readModel(path)).getRoot();
    const {min, max} = getBounds(root.getDefaultScene() ?? root.listScenes()[0]);
    const target = min.map((low, axis) => (low + max[axis]) / 2);
    const [around, above] = [radians(AZIMUTH), radians(ELEVATION)];
    const back = [Math.sin(around) * Math.cos(above), Math.sin(above), Math.cos(around) * Math.cos(above)];
    const right = [Math.cos(around), 0, -Math.sin(around)];
    const up = [-Math.sin(around) * Math.sin(above), Math.cos(above), -Math.cos(around) * Math.sin(above)];
    const corners = [...Array(8).keys()].map(
        bits => target.map((middle, axis) => (bits >> axis & 1 ? max : min)[axis] - middle));
    const distance = Math.max(...corners.map(
        corner => dot(corner, back) +
            Math.max(Math.abs(dot(corner, right)), Math.abs(dot(corner, up))) / Math.tan(radians(FOV / 2))));
    const position = target.map((middle, axis) => middle + distance * back[axis]);
    const hasLights = root.listNodes().some(node => node.getExtension('KHR_lights_punctual'));
    return {position, target, right, up, back, fov: FOV, near: distance / 20, far: distance * 5, hasLights};
}

function answer(request) {
    const url = new URL(request.url());
    const path = resolve(decodeURIComponent(url.pathname));
    const allowed = url.origin === ORIGIN &&
        (path === panorama || [HERE, assets].some(root => path.startsWith(`${root}/`)));
    if (url.protocol === 'data:' || url.protocol === 'blob:') {
        request.continue();
    } else if (allowed && existsSync(path)) {
        const contentType = {
            '.mjs': 'text/javascript',
            '.js': 'text/javascript',
            '.html': 'text/html',
            '.wasm': 'application/wasm'
        }[extname(path)];
        request.respond({body: readFileSync(path), contentType});
    } else {
        request.abort();
    }
}

const addressOf = path => ORIGIN + path.split('/').map(encodeURIComponent).join('/');
let browser;
let page;

const readPixels = image => sharp(image).ensureAlpha().raw().toBuffer();
const imageOf = pixels => sharp(pixels, {raw: {width: SIDE, height: SIDE, channels: 4}});

// Khronos's renderer encodes its light with a gamma of 2.2, and Tessera as sRGB.
function srgbFromGamma(code) {
    const linear = (code / 255) ** 2.2;
    return Math.round(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055));
}

// Alpha says where the model is. Filtering the panorama without a GPU takes a while, so the browser starts
// when a picture is first missing.
async function drawWithKhronos(path, camera) {
    if (!browser) {
        const sandbox =
            process.getuid() === 0 ? ['--no-sandbox'] : [];  // Chromium does not start as root without it
        browser = await puppeteer.launch({
            executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium',
            pipe: true,
            protocolTimeout: 0,
            args: [
                '--use-angle=swiftshader', '--enable-unsafe-swiftshader', '--disable-gpu-watchdog',
                '--disable-component-update', '--host-resolver-rules=MAP * ~NOTFOUND', ...sandbox
            ]
        });
        page = await browser.newPage();
        await page.setRequestInterception(true);
        page.on('request', answer)
            .on('console', message => message.type() === 'error' && console.error(message.text()));
        await page.goto(addressOf(join(HERE, 'viewer.html')), {timeout: 0});
        await page.evaluate(async (...settings) => {
            window.draw = await (await import(new URL('viewer.mjs', location))).start(...settings);
        }, addressOf(panorama), SIDE, TIME);
    }
    const pictures = await page.evaluate((...request) => window.draw(...request), addressOf(path), camera);
    const [pixels, keyed] =
        await Promise.all(pictures.map(address => readPixels(Buffer.from(address.split(',')[1], 'base64'))));
    const covered = at => keyed[at] < 255 || keyed[at + 1] > 0 || keyed[at + 2] < 255;
    return imageOf(pixels.map((code, at) => at % 4 === 3 ? 255 * covered(at - 3) : srgbFromGamma(code)))
        .png()
        .toBuffer();
}

// Khronos's renderer has no shadows, and no light but the panorama's and the model's own.
function drawWithTessera(path, camera, picture) {
    const scene = {
        image: {width: SIDE, height: SIDE, anisotropy: 16, point_size: 1},
        camera: {position: camera.position, target: camera.target, fov: FOV},
        environment: {map: panorama, rotation: 180, background: true},  // turned as Khronos's is by default
        ambient: {intensity: 0},
        ao: {method: 'none'},
        lights: camera.hasLights ? undefined : [],
        objects: [{mesh: path, cast_shadows: false}],
    };
    const scenePath = picture.replace(/png$/, 'scene.json');
    writeFileSync(scenePath, JSON.stringify(scene, null, 1));
    return run(tessera, 'render', scenePath, '--time', TIME, '--quiet', '--aov', 'normal', '-o', picture);
}

// The panorama is there to be seen through glass. Where neither picture has the model, it is painted out,
// since the two resample it differently.
async function paintBackdrop(theirs, ours, paths) {
    const pictures = await Promise.all([theirs, ours].map(readPixels));
    const normals = await readPixels(ours.replace(/png$/, 'normal.png'));
    const covered = at => pictures[0][at + 3] > 0 || normals.subarray(at, at + 3).some(code => code > 0);
    await Promise.all(pictures.map(
        (pixels, i) => imageOf(pixels.map((code, at) => covered(at - at % 4) ? code : BACKDROP))
                           .removeAlpha()
                           .toFile(paths[i])));
}

async function check(model) {
    const camera = await fitCamera(model.path);
    const inputs = [model.path, panorama, join(HERE, 'viewer.mjs'), join(HERE, 'package.json')].map(
        path => readFileSync(path));
    const key = inputs.reduce((hash, bytes) => hash.update(bytes), createHash('sha1')).update(JSON.stringify([
        camera, SIDE, TIME
    ]));
    const [theirs, ours, left, middle, heat] = [
        key.digest('hex').slice(0, 8), 'tessera', 'left', 'middle', 'heat'
    ].map(kind => join(folder, `${model.name}.${kind}.png`));
    if (!existsSync(theirs)) {
        writeFileSync(theirs, await drawWithKhronos(model.path, camera));
    }
    const {ok, message} = drawWithTessera(model.path, camera, ours);
    if (!ok) {
        throw new Error(message);
    }
    await paintBackdrop(theirs, ours, [left, middle]);
    const {flip} = compare(tessera, left, middle, '-o', heat);
    await sharp([left, middle, heat], {join: {across: 3}}).toFile(join(out, `${model.name}.png`));
    console.log(`${flip.toFixed(3)}${flip > NOTABLE ? ' !' : '  '} ${model.name}${
        message.replaceAll(/^(?=.)/gm, '\n        ')}`);
    return flip;
}

[folder, out].forEach(path => mkdirSync(path, {recursive: true}));
writeFileSync(panorama, withoutSun(readFileSync(original), BRIGHTEST_STOPS, MEAN_RADIANCE));
const models = findModels(assets, only);
const flips = [];
let failures = 0;
for (const model of models) {
    try {
        flips.push(await check(model));
    } catch (error) {
        const beyondKhronos = error.message.startsWith('Unsupported extension');
        failures += !beyondKhronos;
        console.log(
            `${beyondKhronos ? 'skipped' : 'FAILED '} ${model.name}: ${error.message.split('\n')[0]}`);
    }
}
await browser?.close();
console.log(
    `median FLIP ${median(flips).toFixed(3)} over ${flips.length} of ${models.length} models; ` +
    `${flips.filter(flip => flip > NOTABLE).length} above ${NOTABLE}; the pictures are in ${out}`);
process.exitCode = failures === 0 && median(flips) <= MOST_MEDIAN ? 0 : 1;
