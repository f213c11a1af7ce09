import { expect, test } from 'vitest';
import { describeApi } from '../../../main/hosts/http/openapi';

test('docs/openapi.json is current (`npm run openapi` rewrites it)', async () => {
  await expect(`${JSON.stringify(await describeApi(), null, 2)}\n`).toMatchFileSnapshot('../../../docs/openapi.json');
});
