#!/usr/bin/env node
import { runCommandLine } from './program';

// A command ends before inlining pays for its compile time, which git's processes could use. A flag that is set
// earlier would void the code cache of the Node modules that a command still loads.
setTimeout(() => void import('node:v8').then((v8) => v8.setFlagsFromString('--no-turbo-inlining')), 120).unref();

void runCommandLine(process.argv.slice(2)).then((exitCode) => (process.exitCode ||= exitCode));
