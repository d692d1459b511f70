// The C code knows only paths with slashes, of which the absolute ones begin with a slash. So on Windows it is given
// C:\a\b as /C:/a/b.
"use strict";

/** @type {(path: string) => string} */
const fromWindows = (path) => path.replaceAll("\\", "/").replace(/^[a-z]:\//i, "/$&");

/**
 * A scene's `C:/a` arrives joined to the scene's folder. No name has a colon, so a drive anywhere begins the path.
 * @type {(path: string) => string}
 */
const toWindows = (path) => path.replace(/^.*\/([a-z]:)([\\/]|$)/i, "$1/");

/** Whether it is a drive, a server or a share, none of which can be made. @type {(path: string) => boolean} */
const isWindowsRoot = (path) => /^([a-z]:\/|\/\/[^/]*(\/[^/]*)?)$/i.test(path);

/**
 * A path may follow `=`, as in `--out=C:\a` and `--against name=C:\a`. A backslash after `--set` is YAML's.
 * @type {(words: string[]) => string[]}
 */
const wordsFromWindows = (words) =>
    words.map((word, index) =>
        words[index - 1] === "--set" || word.startsWith("--set=") ? word : word.split("=").map(fromWindows).join("="),
    );

module.exports = { fromWindows, isWindowsRoot, toWindows, wordsFromWindows };
