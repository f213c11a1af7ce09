import { build, runPackage } from '../main/hosts/launch/project.mjs';

build();
const codes = [runPackage('vitest', ['run']), runPackage('@playwright/test', ['test'])];
process.exit(Math.max(...codes));
