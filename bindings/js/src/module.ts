// Compiles the WebAssembly module. It is part of the script, so that no bundler or server has to be told of it.

import packed from "volery:wasm";

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const letters = atob(packed);
  const bytes = new Uint8Array(letters.length);
  for (let index = 0; index < letters.length; index++) bytes[index] = letters.charCodeAt(index);
  const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(inflated).arrayBuffer());
}

/** Compiled at the first call. */
export function compiledModule(): Promise<WebAssembly.Module> {
  return (compiled ??= compile());
}
