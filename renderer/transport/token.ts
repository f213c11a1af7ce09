const KEY = 'agentwt-token';

function tokenInAddress(): string | null {
  return new URLSearchParams(location.hash.slice(1)).get('token');
}

/** Moves the token from the address bar into the tab's own storage, which no other port can read. */
export function takeToken(): string {
  const given = tokenInAddress();
  if (given) {
    sessionStorage.setItem(KEY, given);
    history.replaceState(null, '', location.pathname + location.search);
  }
  // The link of a restarted server differs only in its fragment, so the browser would not load the page again.
  addEventListener('hashchange', () => tokenInAddress() && location.reload());
  return sessionStorage.getItem(KEY) ?? '';
}
