#!/usr/bin/env node
import { callProcedure } from '../../procedures';

void callProcedure('status', {}, { cwd: process.cwd() }).then((status) => console.log(JSON.stringify(status)));
