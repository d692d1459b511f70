"use strict";

const { configs } = require("@eslint/js");

// tsc finds undefined names, and knows Node's globals.
module.exports = [
    configs.recommended,
    {
        languageOptions: { sourceType: "commonjs" },
        rules: { curly: "error", eqeqeq: "error", "no-undef": "off", "no-var": "error", "prefer-const": "error" },
    },
];
