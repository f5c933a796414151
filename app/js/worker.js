// Starts Python in a worker and hands it the page's messages, in order; app/worker.py does the rest.
import * as python from "./python.js";

// Resolves after the messages already waiting. Python's own sleep(0) outranks them, and a timer would idle for 4 ms.
const breathe = () => new Promise((resolve) => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => resolve(port1.close());
  port2.postMessage(0);
});

globalThis.eternity2 = { install: python.install, breathe };
const receive = python.loadPyodide().then((pyodide) => ({ call: pyodide.pyimport("app.worker").receive }));
onmessage = ({ data }) => receive.then(({ call }) => call(data)).catch(reportError);
