import { makeSnapshot } from "./snapshot.js";

makeSnapshot().catch(console.warn).finally(() => close());
