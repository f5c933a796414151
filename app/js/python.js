// The interpreter, with the site's own code installed. PyScript loads this module in the place of Pyodide's.
import config from "./config.js";

export const address = (path) => new URL(`../../${path}`, import.meta.url).href;

async function download(path) {
  const response = await fetch(address(path));
  if (!response.ok) throw new Error(`${response.status} for ${response.url}`);
  return response;
}

// Runs `load` once for each name. A failure is forgotten, so that a later call tries again.
function once(load) {
  const started = new Map();
  return (name) => {
    if (!started.has(name)) started.set(name, load(name).catch((error) => {
      started.delete(name);
      throw error;
    }));
    return started.get(name);
  };
}

const interpreter = (async () => {
  const module = await import(address(config.pyodide + "pyodide.mjs"));
  return module.loadPyodide({ indexURL: address(config.pyodide) });
})();

export const install = once(async (name) => {
  const archive = await (await download(config.packages[name])).arrayBuffer();
  const pyodide = await interpreter;
  pyodide.unpackArchive(archive, "zip", { extractDir: "/lib/python3.14/site-packages" });
});

export const catalogue = once(async (language) => (await download(config.catalogues[language])).text());

export async function loadPyodide() {
  await install("site");
  return interpreter;
}
