// Starts Python in a worker and hands it the page's messages, in order; app/worker.py does the rest.
import * as python from "./python.js";

globalThis.eternity2 = { install: python.install };
const receive = python.loadPyodide().then((pyodide) => ({ call: pyodide.pyimport("app.worker").receive }));
onmessage = ({ data }) => receive.then(({ call }) => call(data)).catch(reportError);
