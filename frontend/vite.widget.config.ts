import { defineConfig } from "vite";
import { precompress } from "./plugins/precompress.ts";

/** The public chat. It is written as React, like the parts that it shares, and built on Preact, a tenth of the size. */
export default defineConfig({
  plugins: [precompress()],
  base: "/static/widget/",
  logLevel: "warn",
  resolve: { alias: { "react-dom/client": "preact/compat/client", react: "preact/compat" } },
  build: {
    outDir: "../designer/static/widget",
    emptyOutDir: true,
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    // Only the charts are that large, and they load when a message has one.
    chunkSizeWarningLimit: 1000,
    rolldownOptions: {
      input: { chat: "widget.html", loader: "src/widget/loader.ts" },
      output: { entryFileNames: ({ name }) => (name === "loader" ? "loader.js" : "assets/[name]-[hash].js") },
    },
  },
});
