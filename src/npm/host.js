// The system calls of system.c and process.c. Descriptors belong to the process, so each thread makes its own calls.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const tty = require("node:tty");
const { fromWindows, isWindowsRoot, toWindows } = require("./paths.js");

const onWindows = process.platform === "win32";

/** @type {Record<string, number>} WASI's numbers, which Emscripten's C library uses. */
const ERRNO = {
    EACCES: 2, EBADF: 8, EBUSY: 10, EDQUOT: 19, EEXIST: 20, EFBIG: 22, EINVAL: 28, EIO: 29, EISDIR: 31, ELOOP: 32,
    EMFILE: 33, ENAMETOOLONG: 37, ENFILE: 41, ENOENT: 44, ENOMEM: 48, ENOSPC: 51, ENOTDIR: 54, ENOTEMPTY: 55,
    ENXIO: 60, EPERM: 63, EPIPE: 64, EOF: 64, EROFS: 69, EXDEV: 75,
};

/** The most that one read or write moves: the count must fit a C int. */
const MOST_BYTES = 2 ** 30;

/** @type {ArrayBufferLike} */
let memory;

/** @type {string[]} The folder that this thread listed last. */
let names = [];

/** Addresses and sizes arrive as signed numbers. @type {(address: number, size: number) => Buffer} */
const bytesAt = (address, size) => Buffer.from(memory, address >>> 0, Math.min(size >>> 0, MOST_BYTES));

/** @type {(address: number) => string} */
function pathAt(address) {
    const rest = bytesAt(address, Math.min(memory.byteLength - (address >>> 0), MOST_BYTES));
    const path = rest.toString("utf8", 0, rest.indexOf(0));
    return onWindows ? toWindows(path) : path;
}

/** @type {(path: string, address: number, room: number) => number} */
function putPath(path, address, room) {
    const text = `${onWindows ? fromWindows(path) : path}\0`;
    return Buffer.byteLength(text) > room ? -ERRNO.ENAMETOOLONG : bytesAt(address, room).write(text) - 1;
}

/** @type {(status: fs.BigIntStats, address: number) => void} */
function putStatus({ dev, ino, mode, uid, gid, size, ctimeNs }, address) {
    new BigUint64Array(memory, address >>> 0, 7).set([dev, ino, mode, uid, gid, size, ctimeNs]);
}

/** @type {(error: unknown) => string | undefined} */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code;

/** @type {(milliseconds: number) => void} */
function sleep(milliseconds) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

/** @type {Record<string, (...numbers: number[]) => number | void>} */
const calls = {
    open(path, writes, creates, appends, mode) {
        const { O_WRONLY, O_CREAT, O_EXCL, O_APPEND, O_NONBLOCK } = fs.constants;
        const flags = (writes ? O_WRONLY : O_NONBLOCK) | (creates && O_CREAT | O_EXCL) | (appends && O_APPEND);
        return fs.openSync(pathAt(path), flags, mode);
    },
    close: (file) => fs.closeSync(file),
    read: (file, bytes, size, offset) => fs.readSync(file, bytesAt(bytes, size), { position: offset }),
    write(file, bytes, size) {
        for (;;) {
            try {
                return fs.writeSync(file, bytesAt(bytes, size));
            } catch (error) {
                if (codeOf(error) !== "EAGAIN") {
                    throw error;
                }
                sleep(1); // Node.js makes pipes non-blocking
            }
        }
    },
    stat: (path, status) => putStatus(fs.statSync(pathAt(path), { bigint: true }), status),
    lstat: (path, status) => putStatus(fs.lstatSync(pathAt(path), { bigint: true }), status),
    fstat: (file, status) => putStatus(fs.fstatSync(file, { bigint: true }), status),
    access: (path, mode) => fs.accessSync(pathAt(path), mode),
    fchmod: (file, mode) => fs.fchmodSync(file, mode),
    fchown: (file, user, group) => fs.fchownSync(file, user, group),
    mkdir: (path, mode) =>
        onWindows && isWindowsRoot(pathAt(path)) ? -ERRNO.EEXIST : void fs.mkdirSync(pathAt(path), mode),
    rmdir: (path) => fs.rmdirSync(pathAt(path)),
    unlink: (path) => fs.unlinkSync(pathAt(path)),
    rename: (from, to) => fs.renameSync(pathAt(from), pathAt(to)),
    readlink: (path, text, room) => putPath(fs.readlinkSync(pathAt(path)), text, room),
    realpath: (path, text, room) => putPath(fs.realpathSync.native(pathAt(path)), text, room),
    list: (path) => (names = fs.readdirSync(pathAt(path))).length,
    listed: (index, text, room) => putPath(names[index], text, room),
    isatty: (file) => Number(tty.isatty(file)),
    columns: () => Number(process.env.COLUMNS) || 0,
    getpid: () => process.pid,
    processors: () => os.availableParallelism(),
    kill(signal) {
        process.kill(process.pid, signal);
        sleep(Infinity);
    },
};

/** @type {(name: string, shared: WebAssembly.Memory, numbers: Iterable<number>) => number} */
exports.call = (name, shared, numbers) => {
    memory = shared.buffer;
    try {
        return calls[name](...numbers) ?? 0;
    } catch (error) {
        const code = codeOf(error);
        if (!code || code.startsWith("ERR_")) {
            throw error;
        }
        return -(ERRNO[code] ?? ERRNO.EIO);
    }
};
