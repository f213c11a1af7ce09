import { useMutation } from '@tanstack/react-query';
import { RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { toErrorBody } from '../../shared/errors';
import type { WatchedRepository } from '../../shared/fleet';
import { type Settings, settings as schema } from '../../shared/settings';
import { DEFAULT_SETTINGS } from '../../shared/settings-defaults';
import { changeSettings, useSettings } from '../host/settings';
import { Button } from '../kit/Button';
import { Tag } from '../kit/Mark';
import { Prose } from '../kit/Prose';
import { Scroller } from '../kit/Scroller';
import { Answer, FailureNote } from '../kit/states';
import { titleOf } from '../kit/words';
import { Control } from './Control';
import { changeOf, groupsOf, overrideOf, type SettingName } from './fields';

const EVERY_SETTING = Object.keys(schema.shape) as SettingName[];
const REPOSITORY_SETTINGS = Object.keys(schema.shape.repositories.element.shape).filter(
  (name) => name !== 'path',
) as SettingName[];

function Setting({ name, settings, repo }: { name: SettingName; settings: Settings; repo?: string }): ReactNode {
  const saving = useMutation({
    mutationFn: (read: () => unknown) => changeSettings((current) => changeOf(current, name, read(), repo)),
  });
  const override = repo === undefined ? undefined : overrideOf(settings, name, repo);
  const value = override ?? settings[name];
  const changed =
    repo === undefined ? JSON.stringify(value) !== JSON.stringify(DEFAULT_SETTINGS[name]) : override !== undefined;
  return (
    <div className="setting">
      <div>
        <div className="cluster">
          <label htmlFor={name}>{titleOf(name)}</label>
          {override !== undefined && <Tag tone="info">overridden</Tag>}
          {changed && (
            <Button
              look="quiet"
              icon={RotateCcw}
              aria-label={`Reset ${titleOf(name).toLowerCase()}`}
              hint={repo ? 'Use the general setting' : 'Back to the default'}
              onClick={() => saving.mutate(() => (repo ? undefined : DEFAULT_SETTINGS[name]))}
            />
          )}
        </div>
        <p className="muted">
          <Prose>{schema.shape[name].description ?? ''}</Prose>
        </p>
      </div>
      <div className="setting-control">
        <Control name={name} value={value} save={saving.mutate} />
        {saving.error && <FailureNote error={toErrorBody(saving.error)} />}
      </div>
    </div>
  );
}

export function SettingsPage({ repositories }: { repositories: WatchedRepository[] }): ReactNode {
  const query = useSettings();
  const [repo, setRepo] = useState<string>();
  return (
    <>
      <div className="page-head">
        <h1>Settings</h1>
        <select
          aria-label="Settings for"
          value={repo ?? ''}
          onChange={(event) => setRepo(event.target.value || undefined)}
        >
          <option value="">All repositories</option>
          {query.data?.repositories.map(({ path }) => (
            <option key={path} value={path}>
              Only {repositories.find((watched) => watched.path === path)?.name ?? path}
            </option>
          ))}
        </select>
        <small className="grow clip">{repo ?? 'Changes are saved as you make them.'}</small>
      </div>
      <Scroller>
        <Answer query={query} loading="Reading the settings…">
          {(settings) => (
            <div className="column" key={repo}>
              {groupsOf(repo ? REPOSITORY_SETTINGS : EVERY_SETTING).map(([title, names]) => (
                <section key={title}>
                  <h2>{title}</h2>
                  <div className="card">
                    {names.map((name) => (
                      <Setting key={name} name={name} settings={settings} repo={repo} />
                    ))}
                  </div>
                </section>
              ))}
            </div>
          )}
        </Answer>
      </Scroller>
    </>
  );
}
