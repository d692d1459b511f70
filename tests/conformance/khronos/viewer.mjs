// Runs in the browser: draws models with Khronos's sample renderer.
const PACKAGE = 'node_modules/@khronosgroup/gltf-viewer/dist/';

// Without a GPU, the renderer takes many minutes to filter a panorama, nearly all of it on smooth
// functions at fine resolutions and on a mirror's 1,024 equal samples. This keeps its shaders and their other
// sample counts, with irradiance at 32 texels a side for 256, and the tables of the BRDF at 128 for 1,024.
async function importRenderer() {
    const given = await (await fetch(`${PACKAGE}gltf-viewer.module.js`)).text();
    // It draws the panorama a tenth too small, which would misplace all that glass shows.
    const source = given.replace('mat[3]=vec4(0.0,0.0,0.0,0.1)', 'mat[3]=vec4(0.0)');
    const renderer = await import(
        URL.createObjectURL(new Blob([source, 'export {iblSampler};'], {type: 'text/javascript'})));
    const sampler = renderer.iblSampler.prototype;
    const {applyFilter, filterAll} = sampler;
    const [LAMBERTIAN, GGX, IRRADIANCE_LEVEL] = [0, 1, 3];
    sampler.filterAll = function() {
        this.lutResolution = 128;
        filterAll.call(this);
    };
    sampler.applyFilter = function(distribution, roughness, level, target, samples) {
        const gl = this.gl;
        if (distribution === LAMBERTIAN) {
            gl.bindTexture(gl.TEXTURE_CUBE_MAP, target);
            gl.generateMipmap(gl.TEXTURE_CUBE_MAP);
            gl.texParameteri(gl.TEXTURE_CUBE_MAP, gl.TEXTURE_BASE_LEVEL, IRRADIANCE_LEVEL);
            level = IRRADIANCE_LEVEL;
        }
        applyFilter.call(
            this, distribution, roughness, level, target,
            distribution === GGX && roughness === 0 ? 1 : samples);
    };
    return renderer;
}

// KHR_materials_sheen's lobe, for a unit colour.
function sheenLobe(alpha, nDotH, nDotL, nDotV) {
    const share = (1 - alpha) ** 2;
    const [a, b, c, d, e] = [
        [21.5473, 25.3245], [3.82987, 3.32435], [0.19823, 0.16801], [-1.9776, -1.27393], [-4.32054, -4.85967]
    ].map(([rough, smooth]) => rough + share * (smooth - rough));
    const fit = x => a / (1 + b * x ** c) + d * x + e;
    const lambda = cosine => Math.exp(cosine < 0.5 ? fit(cosine) : 2 * fit(0.5) - fit(1 - cosine));
    const distribution = (2 + 1 / alpha) * Math.max(1 - nDotH ** 2, 0) ** (0.5 / alpha) / (2 * Math.PI);
    return distribution * Math.min(1 / ((1 + lambda(nDotV) + lambda(nDotL)) * 4 * nDotV * nDotL), 1);
}

// The renderer wants a picture of the lobe's albedo, by view cosine and roughness, which its package leaves
// out.
function sheenAlbedoTable() {
    const side = 32;
    const image = new ImageData(side, side);
    const middle = index => (index % side + 0.5) / side;
    for (let texel = 0; texel < side * side; texel++) {
        const [nDotV, alpha] = [middle(texel), middle(Math.floor(texel / side)) ** 2];
        let sum = 0;
        for (let direction = 0; direction < side * side; direction++) {
            const [nDotL, azimuth] = [middle(direction), Math.PI * middle(Math.floor(direction / side))];
            const lDotV = nDotL * nDotV + Math.sqrt((1 - nDotL ** 2) * (1 - nDotV ** 2)) * Math.cos(azimuth);
            sum += sheenLobe(alpha, (nDotL + nDotV) / Math.sqrt(2 + 2 * lDotV), nDotL, nDotV) * nDotL;
        }
        image.data.set([255 * sum * 2 * Math.PI / (side * side), 0, 0, 255], 4 * texel);
    }
    const canvas = Object.assign(document.createElement('canvas'), {width: side, height: side});
    canvas.getContext('2d').putImageData(image, 0, 0);
    return canvas.toDataURL();
}

// Gives a function from a model's address and a camera to two PNGs, as data URLs: before the panorama, and
// before magenta.
export async function start(panorama, side, time) {
    const canvas = Object.assign(document.createElement('canvas'), {width: side, height: side});
    const {GltfView} = await importRenderer();
    const view = new GltfView(canvas.getContext('webgl2', {alpha: false, antialias: true}));
    const wasmBinary = await (await fetch('node_modules/draco3dgltf/draco_decoder_gltf.wasm')).arrayBuffer();
    const draco = settings => DracoDecoderModule({...settings, wasmBinary});
    const loader = view.createResourceLoader(draco, undefined, `${PACKAGE}libs/`);
    await loader.initDracoLib(draco);
    const environment = await loader.loadEnvironment(panorama, {lut_sheen_E_file: sheenAlbedoTable()});
    environment.textures[environment.sheenELUT.index].initialized = false;  // or the table is never uploaded

    return async (address, camera) => {
        const state = view.createState();
        state.environment = environment;
        state.gltf = await loader.loadGltf(address);
        state.sceneIndex = state.gltf.scene ?? 0;
        state.animationIndices = [0];
        state.animationTimer.setFixedTime(time);
        state.renderingParameters.blurEnvironmentMap = false;
        state.userCamera.transform.set(
            [...camera.right, 0, ...camera.up, 0, ...camera.back, 0, ...camera.position, 1]);
        Object.assign(
            state.userCamera.perspective,
            {yfov: camera.fov * Math.PI / 180, znear: camera.near, zfar: camera.far});
        view.renderFrame(state, side, side);
        const picture = canvas.toDataURL();
        Object.assign(
            state.renderingParameters, {renderEnvironmentMap: false, clearColor: [255, 0, 255, 255]});
        view.renderFrame(state, side, side);
        return [picture, canvas.toDataURL()];
    };
}
