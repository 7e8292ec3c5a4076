import { HighlightStyle, StreamLanguage, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { tags } from '@lezer/highlight';

const TOKEN_PATTERNS: [style: string, pattern: RegExp][] = [
  ['comment', /^\/\/.*|^\/\*.*?\*\//],
  ['number', /^\.?\d[\w.]*/],
  [
    'keyword',
    /^(alias|break|case|const|continue|continuing|default|else|false|fn|for|if|let|loop|return|struct|switch|true|var|while)\b/,
  ],
  ['typeName', /^(array|bool|[fiu]32|vec[234][fiu]?|mat[234]x[234]f?)\b/],
  ['variableName.function', /^\w+(?=\()/],
  ['variableName', /^\w+/],
];

const language = StreamLanguage.define({
  token(stream) {
    const [style = null] = TOKEN_PATTERNS.find(([, pattern]) => stream.match(pattern)) ?? [];
    if (!style) stream.next();
    return style;
  },
  languageData: { commentTokens: { line: '//' } },
});

const highlightStyle = HighlightStyle.define([
  { tag: tags.comment, color: 'var(--text-muted)' },
  { tag: tags.number, color: 'var(--accent)' },
  { tag: tags.keyword, color: '#c9a2f2' },
  { tag: tags.typeName, color: '#7fd1c0' },
  { tag: tags.function(tags.variableName), color: '#8fbcf5' },
]);

export const wgsl: Extension = [language, syntaxHighlighting(highlightStyle)];
