#!/usr/bin/env node
import { runCommandLine } from './program';

// A command ends before eager optimizing pays for its compile time, which git's processes could use. Later versions of
// Node have no budget to set. A flag that is set earlier would void the code cache of the modules that are still to load.
const FLAGS = `--no-turbo-inlining ${process.version.startsWith('v20.') ? '--interrupt-budget=1000000' : ''}`;
setTimeout(() => void import('node:v8').then((v8) => v8.setFlagsFromString(FLAGS)), 120).unref();

void runCommandLine(process.argv.slice(2)).then((exitCode) => (process.exitCode ||= exitCode));
