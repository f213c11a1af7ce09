import { CircleHelp, TrainFront } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { toErrorBody } from '../../shared/errors';
import type { Train } from '../../shared/order';
import { count } from '../../shared/text';
import { isBeingRead, type Repository, repositoryOf } from '../frame/repository';
import { useRead } from '../host/calls';
import { useRemembered } from '../host/settings';
import { Switch } from '../kit/controls';
import { Scroller } from '../kit/Scroller';
import { Empty, Failed, Loading, Note } from '../kit/states';
import { LandButton } from '../landing/LandButton';
import { Collisions } from './Collisions';
import { Timeline } from './Timeline';

function Headline({ train }: { train: Train }): ReactNode {
  const total = train.steps.length;
  const landing = train.steps.filter(({ outcome }) => outcome === 'lands').length;
  const unknown = train.steps.filter(({ undetermined }) => undetermined).length;
  const blocked = total - landing - unknown;
  return (
    <div className="grow">
      <h2 className="headline">
        {landing === total && total > 1 ? `All ${total}` : `${landing} of ${total}`} can land on {train.target}
        {landing > 1 && ', in this order'}
      </h2>
      <p className="muted">
        {blocked > 0 && `${count(blocked, 'is', 'are')} blocked. `}
        {unknown > 0 && `${unknown} cannot be predicted. `}
        Each step is a simulated {train.method} onto the steps before it, uncommitted edits included.
      </p>
    </div>
  );
}

function Picture({ repo }: { repo: Repository }): ReactNode {
  const { train, findings, rows } = repo.document;
  if (!train && isBeingRead(repo)) return <Loading>Merging every pair…</Loading>;
  if (train === null) {
    return (
      <Empty icon={CircleHelp} tone="unknown" title="The order could not be worked out">
        {findings.join(' ')}
      </Empty>
    );
  }
  if (!train || (train.steps.length === 0 && !rows.some(({ order }) => order !== undefined))) {
    return (
      <Empty icon={TrainFront} title="Nothing is waiting to land">
        Worktrees with new commits or uncommitted edits line up here, with what they would collide with.
      </Empty>
    );
  }
  return (
    <>
      {train.diverged && (
        <Note tone="warn">The trunk and its upstream have diverged. The train starts from {train.target}.</Note>
      )}
      <Timeline repo={repo} train={train} />
      <Collisions repo={repo} train={train} />
    </>
  );
}

export function TrainTab({ repo: live }: { repo: Repository }): ReactNode {
  const [remembered, setWithBranches] = useRemembered(`train_branches:${live.path}`);
  const withBranches = remembered === true;
  const wider = useRead(
    'status',
    { repo: live.path, branches: true },
    { enabled: withBranches, version: live.read_at },
  );
  const document = withBranches ? wider.data : undefined;
  const repo = useMemo(
    () => (document ? repositoryOf({ ...live, phase: 'complete' }, document) : live),
    [live, document],
  );
  const { train } = repo.document;
  return (
    <Scroller className="train-page">
      <div className="train-head">
        {train?.steps.length ? <Headline train={train} /> : <span className="grow" />}
        {withBranches && wider.isFetching && !document && <Loading>Adding the branches…</Loading>}
        <label className="cluster muted">
          <Switch checked={withBranches} onChange={setWithBranches} />
          Branches without a worktree
        </label>
        <LandButton repo={repo} branches={withBranches} />
      </div>
      {withBranches && wider.error ? <Failed error={toErrorBody(wider.error)} /> : <Picture repo={repo} />}
    </Scroller>
  );
}
