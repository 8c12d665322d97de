import css from "@eslint/css";
import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "fuzz/"] },
  { files: ["**/*.js"], ...js.configs.recommended },
  {
    files: ["src/web/page/**/*.js"],
    languageOptions: { globals: globals.browser, ecmaVersion: 2022 },
    rules: {
      // Text from users and boards must never become markup.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
      // iOS 15 has the rest of this syntax.
      "no-restricted-syntax": ["error", "StaticBlock", "Literal[regex.pattern=/\\(\\?<[=!]/]"],
    },
  },
  {
    files: ["src/web/page/**/*.css"],
    plugins: { css },
    language: "css/css",
    rules: { "css/use-baseline": ["error", { available: 2021 }] },
  },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
