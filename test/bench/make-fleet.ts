// npm run bench -- make-fleet SOURCE OUT LIVE [LANDED]
import { makeFleet } from './support/fleet';

const [source, out, live, landed] = process.argv.slice(2);
if (!(Number(live) > 0)) throw new Error('Usage: make-fleet SOURCE OUT LIVE [LANDED]');
console.log(await makeFleet(source, out, Number(live), landed ? Number(landed) : undefined));
