import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const server = process.env.PATCHBAY_SERVER ?? "http://127.0.0.1:8000";

export default defineConfig(({ command }) => ({
  plugins: [react()],
  base: command === "build" ? "/static/" : "/",
  // The content security policy refuses data: URLs for fonts, so nothing is inlined.
  build: { outDir: "../designer/static", emptyOutDir: true, assetsInlineLimit: 0 },
  server: { proxy: { "/api": { target: server }, "/ws": { target: server, ws: true } } },
}));
