import { memo, type ReactNode } from 'react';
import { Diff, type HunkData, type HunkTokens, markEdits, tokenize } from 'react-diff-view';
import { refractor } from 'refractor';
import jsx from 'refractor/lang/jsx.js';
import toml from 'refractor/lang/toml.js';
import tsx from 'refractor/lang/tsx.js';
import './diff.css';

for (const language of [jsx, tsx, toml]) refractor.register(language);
refractor.alias({ rust: 'rs', c: 'h', cpp: ['cc', 'hpp'], javascript: ['mjs', 'cjs'], typescript: 'mts', bash: 'zsh' });

// The viewer expects the tokens as a list, where this version of refractor gives a root node.
const highlighter = { highlight: (text: string, language: string) => refractor.highlight(text, language).children };

/** Longer lines are generated or minified, and can keep a grammar busy for seconds. */
const LONGEST_HIGHLIGHTED = 500;
/** Comparing more text than this, character by character, would hold up scrolling. */
const LONGEST_COMPARED = 4000;

function tokensOf(hunk: HunkData, path: string, clash?: boolean): HunkTokens | undefined {
  if (hunk.changes.some(({ content }) => content.length > LONGEST_HIGHLIGHTED)) return undefined;
  const language = path.slice(path.lastIndexOf('.') + 1).toLowerCase();
  const changed = hunk.changes.reduce((sum, { type, content }) => sum + (type === 'normal' ? 0 : content.length), 0);
  // By line, the last line that went would be compared with the first that came.
  const enhancers = changed > LONGEST_COMPARED ? [] : [markEdits([hunk], { type: clash ? 'line' : 'block' })];
  if (!refractor.registered(language)) return tokenize([hunk], { enhancers });
  return tokenize([hunk], { enhancers, highlight: true, language, refractor: highlighter as never });
}

interface LinesProps {
  hunk: HunkData;
  path: string;
  clash?: boolean;
}

export const Lines = memo(function Lines({ hunk, path, clash }: LinesProps): ReactNode {
  return (
    <Diff
      viewType={clash ? 'split' : 'unified'}
      diffType="modify"
      hunks={[hunk]}
      tokens={tokensOf(hunk, path, clash)}
    />
  );
});
