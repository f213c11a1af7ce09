import { beforeEach } from 'vitest';
import { enterSandbox } from './isolate';

beforeEach(enterSandbox);
