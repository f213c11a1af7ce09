import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 5000;

/** Launched from a dock or a menu, we lack what the user's profile sets: their PATH, and so perhaps their git. */
export async function adoptLoginEnvironment(): Promise<void> {
  const fromTerminal = process.env.TERM && process.env.TERM !== 'linux' && process.env.TERM !== 'dumb';
  if (process.platform === 'win32' || fromTerminal) return;
  const { shellEnv } = await import('shell-env');
  const adopted = shellEnv().then((login) => {
    for (const [name, value] of Object.entries(login)) {
      if (name === 'PATH' || !(name in process.env)) process.env[name] = value;
    }
  });
  await Promise.race([adopted.catch(() => {}), sleep(PATIENCE_MS)]);
}
