// What the checks share: finding models, reading them with other people's decoders, and running Tessera.
import {Logger, NodeIO} from '@gltf-transform/core';
import {ALL_EXTENSIONS} from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import {MeshoptDecoder} from 'meshoptimizer';
import {spawnSync} from 'node:child_process';
import {readdirSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';

// Each is {name, path}. `only` is a regular expression for the names, which are the paths below the folder.
export function findModels(folder, only) {
    const models = readdirSync(folder, {recursive: true})
                       .filter(name => /\.(gltf|glb|vrm)$/i.test(name) && new RegExp(only).test(name))
                       .sort()
                       .map(name => ({name: name.replaceAll('/', '_'), path: join(folder, name)}));
    if (models.length === 0) {
        throw new Error(`${folder} has no such glTF file`);
    }
    return models;
}

export const io =
    new NodeIO().setLogger(new Logger(Logger.Verbosity.ERROR)).registerExtensions(ALL_EXTENSIONS);
await MeshoptDecoder.ready;
io.registerDependencies(
    {'draco3d.decoder': await draco.createDecoderModule(), 'meshopt.decoder': MeshoptDecoder});

// gltf-transform knows meshopt only by its older name, though its decoder has all of the newer one.
export async function readModel(path) {
    const {json, resources} = await io.readAsJSON(path);
    const renamed = JSON.stringify(json).replaceAll('"KHR_meshopt_compression"', '"EXT_meshopt_compression"');
    return io.readJSON({json: JSON.parse(renamed), resources});
}

// Gives {ok, message}, where the message is what it wrote to its error stream.
export function run(program, ...words) {
    const result = spawnSync(program, words.map(String), {encoding: 'utf8'});
    if (result.error) {
        throw result.error;
    }
    return {ok: result.status === 0, message: result.stderr.trim()};
}

// Gives {flip, largest}, the last in 8-bit levels.
export function compare(tessera, reference, image, ...options) {
    const report = `${image}.json`;
    run(tessera, 'diff', reference, image, '--quiet', '--json', report, ...options);
    const [result] = JSON.parse(readFileSync(report, 'utf8')).results;
    rmSync(report);
    if (result.status === 'error') {
        throw new Error(result.message);
    }
    return {flip: result.difference?.flip ?? 0, largest: result.difference?.max_delta ?? 0};
}

export function median(values) {
    const sorted = values.toSorted((a, b) => a - b);
    return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}
