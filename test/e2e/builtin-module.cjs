// Playwright reaches Electron through this function, which the Node of an older Electron lacks.
process.getBuiltinModule ??= require;
