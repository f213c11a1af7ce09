import { Notification } from 'electron';
import type { AttentionItem } from '../../../shared/attention';
import { escapeText } from '../cli/escape';
import { headlineOf, type Place, placeOf } from './tray-menu';

const MOST_AT_ONCE = 3;
const MOST_KEPT = 50;

/** One that is collected no longer answers a click. */
const kept: Notification[] = [];

function show(title: string, text: string, click: () => void): void {
  // Linux desktops read the body as markup.
  const markup = process.platform === 'linux';
  const body = markup ? escapeText(text).replaceAll('&', '&amp;').replaceAll('<', '&lt;') : escapeText(text);
  const notification = new Notification({ title: escapeText(title), body });
  notification.on('click', click);
  notification.on('failed', (_event, error) => console.error(`Cannot show a notification: ${error}`));
  notification.show();
  if (kept.push(notification) > MOST_KEPT) kept.shift();
}

export function notify(news: AttentionItem[], open: (place: Place) => void): void {
  if (news.length > MOST_AT_ONCE) {
    return show(headlineOf(news.length), news.map(({ title }) => title).join('; '), () => open({}));
  }
  for (const item of news) show(item.title, `${item.repo.name}: ${item.detail}`, () => open(placeOf(item)));
}
