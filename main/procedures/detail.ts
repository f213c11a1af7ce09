import type { detailProcedures } from '../../shared/procedures/detail';
import { folderOf, type Handlers } from './handler';

export const detailHandlers: Handlers<typeof detailProcedures> = {
  async diff(input, context) {
    const { readRowDiff } = await import('../details/row-diff');
    return readRowDiff(folderOf(input, context), input.target, context);
  },
  async disk_use(input, context) {
    return (await import('../details/disk-use')).readDiskUse(folderOf(input, context), input.targets, context);
  },
  async openers() {
    return (await import('../details/open')).findOpeners();
  },
  async open(input, context) {
    const { openRow } = await import('../details/open');
    return openRow(folderOf(input, context), input.target, input.in, context);
  },
  async pull_requests(input, context) {
    const { readPullRequests } = await import('../details/pull-requests');
    return readPullRequests(folderOf(input, context), input.refresh, context.signal);
  },
  async last_fetch(input, context) {
    return (await import('../details/fetch')).readFetchState(folderOf(input, context), context.signal);
  },
  async fetch(input, context) {
    return (await import('../details/fetch')).fetchNow(folderOf(input, context), context);
  },
};
