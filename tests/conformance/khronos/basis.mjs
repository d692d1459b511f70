// Basis Universal's own encoder and transcoder, in WebAssembly.
import sharp from 'sharp';

import createModule from './node_modules/ktx2-encoder/dist/basis/basis_encoder.js';
import {encodeWithModule} from './node_modules/ktx2-encoder/dist/encodeCore.js';

const basis = await createModule({print() {}});
basis.initializeBasis();

async function imageDecoder(bytes) {
    const {data, info} =
        await sharp(bytes).toColourspace('srgb').ensureAlpha().raw().toBuffer({resolveWithObject: true});
    return {data, width: info.width, height: info.height};
}

export function encodeKtx2(image, options) {
    return encodeWithModule(basis, image, {imageDecoder, ...options});
}

// The first level as RGBA, or null if the transcoder refuses it.
export function transcode(bytes) {
    const file = new basis.KTX2File(bytes);
    const raw = {width: file.getWidth(), height: file.getHeight(), channels: 4};
    const pixels = new Uint8Array(raw.width * raw.height * raw.channels);
    const format = basis.transcoder_texture_format.cTFRGBA32.value;
    const done = file.startTranscoding() && file.transcodeImage(pixels, 0, 0, 0, format, 0, -1, -1);
    const hasAlpha = file.getHasAlpha();
    file.close();
    file.delete();
    return done ? {pixels, raw, hasAlpha} : null;
}

export function transcodeToPng(bytes) {
    const {pixels, raw, hasAlpha} = transcode(bytes);
    return (hasAlpha ? sharp(pixels, {raw}) : sharp(pixels, {raw}).removeAlpha()).png().toBuffer();
}
