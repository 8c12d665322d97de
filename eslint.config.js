import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "fuzz/"] },
  js.configs.recommended,
  {
    files: ["src/web/page/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // Text from users and boards must never become markup.
      "no-restricted-properties": [
        "error",
        { property: "innerHTML" },
        { property: "outerHTML" },
        { property: "insertAdjacentHTML" },
      ],
    },
  },
  { files: ["tests/**/*.js"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
