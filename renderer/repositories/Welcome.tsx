import { useMutation } from '@tanstack/react-query';
import { CircleCheck, FolderPlus, FolderSearch, Hand, Play, TrainFront } from 'lucide-react';
import type { ReactNode } from 'react';
import { Logo } from '../frame/Logo';
import { desktop } from '../host/calls';
import { Button } from '../kit/Button';
import { addRepository, openDemo, scanFolder } from './add';

const ANSWERS = [
  { icon: CircleCheck, tone: 'landed', title: 'What has landed', text: 'With a proof, through squashes and rebases.' },
  { icon: Hand, tone: 'warn', title: 'What needs you', text: 'Agents that wait, and work that was left behind.' },
  { icon: TrainFront, tone: 'good', title: 'What will collide', text: 'And the order that lands the most of it.' },
];

export function Welcome(): ReactNode {
  const demo = useMutation({ mutationFn: openDemo });
  return (
    <div className="welcome scroller">
      <Logo size={52} />
      <h1>Every worktree, at a glance</h1>
      <p className="muted">Add a repository to begin. Reading it changes nothing and uses no network.</p>
      <div className="cluster">
        <Button look="primary" icon={FolderPlus} onClick={addRepository}>
          Add a repository
        </Button>
        <Button icon={FolderSearch} onClick={scanFolder}>
          Scan a folder
        </Button>
        <Button icon={Play} why={demo.isPending ? 'It is being built.' : undefined} onClick={() => demo.mutate()}>
          Try the demo
        </Button>
      </div>
      {desktop() && <small>or drop a folder on this window</small>}
      <ul>
        {ANSWERS.map(({ icon: Icon, tone, title, text }) => (
          <li key={title} className="card">
            <span className={`emblem ${tone}`}>
              <Icon />
            </span>
            <h2>{title}</h2>
            <p className="muted">{text}</p>
          </li>
        ))}
      </ul>
    </div>
  );
}
