/** Says which tests did not run, and why. Returns whether that fails the run, as it does in CI. */
export function reportSkips(reasons: string[]) {
  for (const reason of new Set(reasons)) {
    console.error(`Skipped ${reasons.filter((other) => other === reason).length}: ${reason}`);
  }
  const forbidden = reasons.length > 0 && Boolean(process.env.AGENTWT_TEST_NO_SKIPS);
  if (forbidden) console.error('AGENTWT_TEST_NO_SKIPS is set, so a skipped test fails the run.');
  return forbidden;
}
