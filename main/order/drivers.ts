import type { Undetermined } from '../../shared/order';
import { MergeAttributes } from '../git/attributes';
import type { MergeMessage } from '../git/merge-tree';
import { type BytePath, displayPath } from '../git/paths';
import type { GitPlace } from '../git/run';
import type { Workbench } from '../history/workbench';
import { remembered } from '../system/remembered';
import type { Finding } from './plain-merge';

/** What a real merge would find. With neither field, it is clean. */
export interface Prediction {
  conflict?: { paths: string[]; kinds: string[] };
  undetermined?: Omit<Undetermined, 'row'>;
}

type Driver = 'text' | 'binary' | 'other';
export type DriversByPath = [BytePath, Driver][];

/** The scratch store merges all text alike, so what attributes and submodules would change is worked in here. */
export class Drivers {
  private readonly attributes: MergeAttributes;
  private readonly asked = new Map<BytePath, Promise<Driver>>();

  /** `checkout` is where merges would happen, whose attributes name the drivers. */
  constructor(
    private readonly bench: Workbench,
    checkout: GitPlace,
  ) {
    this.attributes = bench.keep(new MergeAttributes(checkout));
  }

  /** All that the predictions so far depend on. */
  consulted(): Promise<DriversByPath> {
    return Promise.all(
      [...this.asked].map(async ([path, driver]): Promise<[BytePath, Driver]> => [path, await driver]),
    );
  }

  async areStill(drivers: DriversByPath): Promise<boolean> {
    return (await Promise.all(drivers.map(async ([path, driver]) => (await this.of(path)) === driver))).every(Boolean);
  }

  async predict({ clean, paths, conflicts, contentMerged }: Finding): Promise<Prediction> {
    const drivers = await Promise.all(contentMerged.map((path) => this.of(path)));
    const binary = contentMerged.filter((_, i) => drivers[i] === 'binary');
    const byDriver = contentMerged.filter((_, i) => drivers[i] === 'other');
    const bySubmodule = conflicts
      .filter(({ kind }) => kind.startsWith('submodule'))
      .flatMap((conflict) => conflict.paths);
    const open = new Set([...byDriver, ...bySubmodule]);

    const isOpen = ({ kind, paths: at }: MergeMessage): boolean =>
      /^(contents|binary|submodule)/.test(kind) && at.some((path) => open.has(path));
    const certain = conflicts.filter((conflict) => !isOpen(conflict));
    if (certain.length > 0 || binary.length > 0 || (!clean && open.size === 0)) {
      const stillConflicted = paths.filter(
        (path) => !open.has(path) || certain.some((other) => other.paths.includes(path)),
      );
      const kinds = [...certain.map(({ kind }) => kind), ...(binary.length > 0 ? ['binary'] : [])];
      return {
        conflict: { paths: [...new Set([...stillConflicted, ...binary])].map(displayPath), kinds: [...new Set(kinds)] },
      };
    }
    if (open.size === 0) return {};
    return {
      undetermined: { paths: [...open].map(displayPath), cause: byDriver.length > 0 ? 'merge_driver' : 'submodule' },
    };
  }

  private of(path: BytePath): Promise<Driver> {
    return remembered(this.asked, path, async () => {
      const { config } = this.bench.repo;
      const attribute = await this.attributes.of(path);
      const name = attribute === 'unspecified' ? config.get('merge.default') : attribute;
      if (config.has(`merge.${name}.driver`) || name === 'union') return 'other';
      return name === 'unset' || name === 'binary' ? 'binary' : 'text';
    });
  }
}
