import { TrainFront } from 'lucide-react';
import type { ReactNode } from 'react';
import { CommandHint } from '../commands/handlers';
import type { Repository } from '../frame/repository';
import { Button } from '../kit/Button';
import { land, whyNoTrain } from './operations';

export function LandButton({ repo, branches }: { repo: Repository; branches: boolean }): ReactNode {
  return (
    <Button
      look="primary"
      icon={TrainFront}
      why={whyNoTrain(repo)}
      hint={<CommandHint command="land" />}
      onClick={() => land(repo, { branches })}
    >
      Land the train…
    </Button>
  );
}
