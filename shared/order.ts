import * as z from 'zod';

const paths = z.array(z.string());
const rowId = z.string();

const mergeMethod = z.enum(['merge', 'squash']);
export type MergeMethod = z.infer<typeof mergeMethod>;

const conflict = z.object({
  paths: paths.describe('May be empty: some conflicts over folders name no path.'),
  kinds: z.array(z.string()).describe("Git's names for them, such as `contents` or `modify/delete`."),
  uncommitted: z.boolean().describe('It exists only because of uncommitted edits.'),
});
export type Conflict = z.infer<typeof conflict>;

const undetermined = z.object({
  row: rowId.optional().describe('Absent when the other side is the trunk.'),
  paths,
  cause: z.enum(['merge_driver', 'submodule', 'unreadable']),
});
export type Undetermined = z.infer<typeof undetermined>;

export const rowOrder = z.object({
  trunk_conflict: conflict.optional(),
  conflicts_with: z.array(
    conflict.extend({
      row: rowId,
      only: z
        .enum(['if_first', 'if_second'])
        .optional()
        .describe('It conflicts only when this row lands first, or second, of the two.'),
    }),
  ),
  undetermined: z.array(undetermined).optional().describe('Merges whose outcome could not be predicted.'),
  train_position: z.int().positive().optional().describe('Its place among the rows that land, from 1.'),
  blocking: z.object({ row: rowId.optional(), paths }).optional().describe('What keeps it off the train.'),
  stacked_on: rowId.optional().describe('The row whose commits this one builds on.'),
  snapshot: z
    .enum(['whole', 'partial', 'conflicted'])
    .optional()
    .describe('Present when uncommitted edits were merged too. `partial`: some were left out.'),
});
export type RowOrder = z.infer<typeof rowOrder>;

export const trainStep = z.object({
  row: rowId,
  outcome: z.enum(['lands', 'blocked']),
  paths: paths.describe('The paths that block it.'),
  blocked_by: rowId.optional().describe('Absent when the trunk itself blocks it.'),
  undetermined: z.boolean().optional().describe('Held back because its merge could not be predicted.'),
});
export type TrainStep = z.infer<typeof trainStep>;

export const train = z.object({
  base: z.string().describe('The commit that the train starts from.'),
  target: z.string().describe('The branch at that commit: the fresher of the trunk and its upstream.'),
  diverged: z.boolean().optional().describe('The trunk and its upstream have diverged.'),
  method: mergeMethod,
  steps: z.array(trainStep),
  components: z.array(z.array(rowId)).describe('Groups of rows that conflicts connect, largest first.'),
  contested: z.array(z.object({ path: z.string(), rows: z.array(rowId) })).describe('Most fought over first.'),
});
export type Train = z.infer<typeof train>;

const clashingFile = z.object({
  path: z.string(),
  kind: z.string(),
  message: z.string().describe("Git's account of the conflict."),
  hunks: z.array(
    z.object({
      line: z.int().describe("Where it starts in the row's version of the file."),
      other_line: z.int().describe("Where it starts in the other side's version."),
      before: z.array(z.string()),
      row: z.array(z.string()),
      other: z.array(z.string()),
      after: z.array(z.string()),
    }),
  ),
  truncated: z.boolean().optional(),
});
export type ClashingFile = z.infer<typeof clashingFile>;

export const conflictDetail = z.object({ files: z.array(clashingFile) });
export type ConflictDetail = z.infer<typeof conflictDetail>;
