// Starts PyScript, and with it app/main.py. The page is already readable.
import config from "./config.js";
import * as python from "./python.js";

const page = document.getElementById("page").dataset;
const startWorker = () => new Worker(new URL("worker.js", import.meta.url), { type: "module" });

// A worker that starts now may fail before Python listens to it, so its failure is kept.
let early = "worker" in page ? startWorker() : null;
if (early) early.onerror = ({ target }) => (target.failed = true);

globalThis.eternity2 = {
  root: python.address(""),
  install: python.install,
  catalogue: python.catalogue,
  takeWorker() {
    const worker = early ?? startWorker();
    early = null;
    return worker;
  },
  fail(error) {
    document.documentElement.dataset.failed = "";
    console.error(error);
  },
};

try {
  python.catalogue(document.documentElement.lang);
  const packages = page.packages.split(" ").filter(Boolean).map(python.install);
  const script = Object.assign(document.createElement("script"), { type: "py", textContent: "import app.main" });
  const interpreter = new URL("python.js", import.meta.url).href;
  script.setAttribute("config", JSON.stringify({ ...config.pyscriptConfig, interpreter }));
  document.body.append(script);
  await Promise.all([python.loadPyodide(), import(python.address(config.pyscript + "core.js")), ...packages]);
} catch (error) {
  globalThis.eternity2.fail(error);
}
