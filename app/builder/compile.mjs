// node compile.mjs PYODIDE FOLDER: turns each .py below FOLDER into a .pyc, with the very Python that the browser runs.
import { pathToFileURL } from "node:url";

const [runtime, folder] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const pyodide = await loadPyodide({ indexURL: `${runtime}/` });
pyodide.mountNodeFS("/sources", folder);
pyodide.runPython(`
import pathlib, py_compile

for file in pathlib.Path("/sources").rglob("*.py"):
    name = str(file.relative_to("/sources"))
    py_compile.compile(file, f"{file}c", name, doraise=True, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
    file.unlink()
`);
