// Zod would otherwise try `new Function`, which the content security policy forbids.
// Calling its `config` would load all of it before the first paint.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
