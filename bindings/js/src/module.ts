// Compiles the WebAssembly module. It is part of the script, so that no bundler or server has to be told of it.

import packed from "volery:wasm";
import { decodeLzma } from "./lzma";

let compiled: Promise<WebAssembly.Module> | undefined;

function compile(): Promise<WebAssembly.Module> {
  const letters = atob(packed.base64);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < letters.length; index++) bytes[index] = letters.charCodeAt(index);
  return WebAssembly.compile(decodeLzma(bytes, packed.size));
}

/** Compiled at the first call. */
export function compiledModule(): Promise<WebAssembly.Module> {
  return (compiled ??= compile());
}
