import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'warn',
  resolve: { tsconfigPaths: true },
  // The server puts a fresh nonce in its place.
  html: { cspNonce: '{{nonce}}' },
  build: {
    outDir: '../../dist/console',
    emptyOutDir: true,
    // The package ships these libraries inside the bundle, so it ships their notices too.
    license: { fileName: 'licenses.md' },
    // The Content-Security-Policy allows no data: URL.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1_000,
    reportCompressedSize: false,
    rolldownOptions: {
      onwarn(warning, warn) {
        // React libraries mark every file "use client", which means nothing without server rendering.
        if (warning.code !== 'MODULE_LEVEL_DIRECTIVE') warn(warning);
      },
    },
  },
});
