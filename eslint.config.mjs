// The lint rules of the page and the JavaScript package: with types for their sources, and plain for tests and tools.

import { fileURLToPath } from "node:url";
import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

const noMarkup = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Text from a scene or link must never become markup: use element() from ui/dom.",
}));

export default typescript.config(
  js.configs.recommended,
  {
    files: ["apps/web/src/**/*.ts", "bindings/js/src/**/*.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: fileURLToPath(new URL(".", import.meta.url)) },
    },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "no-restricted-properties": ["error", ...noMarkup],
    },
  },
  { files: ["tests/**/*.ts"], extends: [typescript.configs.recommended] },
  { files: ["**/*.{js,mjs}"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
);
