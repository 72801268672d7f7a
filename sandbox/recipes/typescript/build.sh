# esbuild follows tsconfig.json, joins the files and drops the types. It does not check them.
bundle() {
    esbuild "./$ENTRY" --bundle --platform=node --target=node20 --sourcemap=inline \
        --sources-content=false --log-level=error --color=false "$@"
}

# Only a module has top-level await and import.meta, and only CommonJS has require.main.
bundle --format=cjs --log-override:empty-import-meta=error > "$OUT/__entry__.cjs" 2> /dev/null && exit

bundle --format=esm --banner:js='import { createRequire as __createRequire } from "node:module";
globalThis.require = __createRequire(import.meta.url);
globalThis.__dirname = process.cwd();' > "$OUT/__entry__.mjs"
echo 'import((process.argv[1] = require.resolve("./__entry__.mjs")));' > "$OUT/__entry__.cjs"
