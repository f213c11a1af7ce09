import type { Opening } from '../../shared/transport';
import { desktop, queryClient, readAgain } from './calls';

/** Starts from what the last run showed, where the host has it. The engine's answers replace it. */
export async function takeOpening(): Promise<void> {
  const text = await desktop()?.opening();
  if (!text) return;
  const { settings, repositories } = JSON.parse(text) as Opening;
  queryClient.setQueryData(['settings'], settings);
  queryClient.setQueryData(['fleet'], repositories);
  await readAgain('settings', 'fleet');
}
