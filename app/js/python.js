// The interpreter, with the site's own code installed. PyScript loads this module in the place of Pyodide's.
import config from "./config.js";
import { address, startInterpreter } from "./snapshot.js";

export { address };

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

export const interpreter = once(startInterpreter);

export const install = once((name) => Promise.all(Object.entries(config.packages[name]).map(async ([use, path]) => {
  const [archive, pyodide] = await Promise.all([download(path).then((file) => file.arrayBuffer()), interpreter()]);
  if (use === "unpack") {
    pyodide.unpackArchive(archive, "zip", { extractDir: "/lib/python3.14/site-packages" });
  } else {
    pyodide.FS.writeFile(`/lib/${name}.zip`, new Uint8Array(archive));
    pyodide.runPython(`import sys; sys.path.append("/lib/${name}.zip")`);
  }
})));

export const catalogue = once(async (language) => (await download(config.catalogues[language])).text());

export async function loadPyodide() {
  await install("site");
  return interpreter();
}
