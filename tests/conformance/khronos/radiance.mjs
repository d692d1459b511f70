// Radiance .hdr files with run-length encoded rows, which is how panoramas come.

// Gives {header, width, rows}. A row is its red, green and blue mantissas and then its exponents, each in a
// run.
function readRadiance(bytes) {
    const [header, height, width] = /^[^]*?\n-Y (\d+) \+X (\d+)\n/.exec(bytes.toString('latin1', 0, 4096));
    let at = header.length;
    const rows = Array.from({length: height}, () => {
        if (bytes.readUInt32BE(at) !== 0x02020000 + Number(width)) {
            throw new Error('the panorama is not run-length encoded');
        }
        at += 4;
        const row = Buffer.alloc(4 * width);
        for (let done = 0; done < row.length;) {
            const code = bytes.readUInt8(at++);
            const [count, size] = code > 128 ? [code - 128, 1] : [code, code];
            row.fill(bytes.subarray(at, at += size), done, done += count);
        }
        return row;
    });
    return {header, width: Number(width), rows};
}

// Halves every texel that is brighter than 2^stops until it is not. Then scales all by the power of two that
// brings the mean of green nearest to `mean`.
export function withoutSun(bytes, stops, mean) {
    const {header, width, rows} = readRadiance(bytes);
    const exponents =
        rows.map(row => row.subarray(3 * width).map(exponent => Math.min(exponent, 128 + stops)));
    const rowSum = (row, y) =>
        exponents[y].reduce((sum, exponent, x) => sum + row[width + x] * 2 ** (exponent - 136), 0);
    const total = rows.reduce((sum, row, y) => sum + rowSum(row, y), 0);
    const gain = Math.round(Math.log2(mean * width * rows.length / total));
    const pieces = [Buffer.from(header, 'latin1')];
    for (const [y, row] of rows.entries()) {
        row.set(exponents[y].map(exponent => exponent && Math.max(exponent + gain, 0)), 3 * width);
        pieces.push(Buffer.from([2, 2, width >> 8, width & 255]));
        for (let at = 0, count = 0; at < row.length; at += count) {
            count = Math.min(128, width - at % width);
            pieces.push(Buffer.from([count]), row.subarray(at, at + count));
        }
    }
    return Buffer.concat(pieces);
}
