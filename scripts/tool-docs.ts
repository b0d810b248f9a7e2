import { z } from 'zod';
import { contract } from '../shared/contract/protocol';
import type { Tool } from '../shared/contract/tools/tool';

type Schema = z.core.JSONSchema.JSONSchema;

const isSchema = (value: unknown): value is Schema =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function describeRange({ minimum, exclusiveMinimum, maximum }: Schema): string {
  const [low, high] = [minimum, maximum].map((bound) =>
    Math.abs(bound ?? Infinity) < Number.MAX_SAFE_INTEGER ? bound : undefined,
  );
  if (low !== undefined && high !== undefined) return ` ${low}..${high}`;
  const above = typeof exclusiveMinimum === 'number' ? ` > ${exclusiveMinimum}` : '';
  return above + (low === undefined ? '' : ` ≥ ${low}`) + (high === undefined ? '' : ` ≤ ${high}`);
}

/** A type in one line. An object names its fields, and `?` marks an optional one. */
function describeType(schema: Schema): string {
  const { type, properties, required, additionalProperties, items } = schema;
  const values = 'const' in schema ? [schema.const] : schema.enum;
  const choices = schema.anyOf ?? schema.oneOf;
  if (values) return values.map((value) => JSON.stringify(value)).join(' | ');
  if (choices) return choices.map(describeType).join(' | ');
  if (isSchema(items)) return `[${describeType(items)}]`;
  if (properties) {
    const names = Object.keys(properties).map((name) =>
      required?.includes(name) ? name : `${name}?`,
    );
    return `{${names.join(', ')}}`;
  }
  if (isSchema(additionalProperties)) return `{name: ${describeType(additionalProperties)}}`;
  return [type ?? 'any'].flat().join(' | ') + describeRange(schema);
}

const prose = (text: string) => text.replace(/[<*]/g, '\\$&');
const tableRow = (cells: string[]) =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

function fieldTable(heading: string, schema: z.ZodObject, io: 'input' | 'output'): string {
  const { properties = {}, required = [] } = z.toJSONSchema(schema, { io });
  const rows = Object.entries(properties).flatMap(([name, field]) => {
    if (!isSchema(field)) return [];
    const fallback = 'default' in field ? ` Default ${JSON.stringify(field.default)}.` : '';
    const meaning = prose(`${field.description ?? ''}${fallback}`.trim());
    return tableRow([
      `\`${name}${required.includes(name) ? '' : '?'}\``,
      `\`${describeType(field)}\``,
      meaning,
    ]);
  });
  if (rows.length === 0) return '';
  return [tableRow([heading, 'type', 'meaning']), tableRow(['---', '---', '---']), ...rows].join(
    '\n',
  );
}

function section([name, tool]: [string, Tool]): string[] {
  const traits = [
    { reads: 'Read-only.', writes: '', destroys: 'Destructive.' }[tool.access],
    tool.pictures ? 'PNG pictures may follow its reply.' : '',
    tool.listed === 'full' ? 'Not listed under `--tools lean`.' : '',
  ];
  return [
    `### ${name}`,
    prose(tool.description),
    traits.filter(Boolean).join(' '),
    `\`\`\`json\n${JSON.stringify({ cmd: name, ...tool.example })}\n\`\`\``,
    fieldTable('argument', tool.input, 'input'),
    fieldTable('reply', tool.output, 'output'),
  ].filter(Boolean);
}

const chapter = (title: string, entries: [string, Tool][]) => [
  `## ${title}`,
  entries.map(([name]) => `[${name}](#${name})`).join(' · '),
  ...entries.flatMap(section),
];

/** The text of docs/reference/tools.md. */
export function toolDocs(): string {
  const entries = [...contract];
  const isListed = ([, { listed }]: [string, Tool]) => listed !== 'never';
  return `${[
    '# Tools',
    '<!-- `npm run docs` makes this page from shared/tools. Change it there. -->',
    'Each example is a body for [`POST /api/command`](http.md); over MCP, `cmd` is the name of the ' +
      'tool and the rest are its arguments. `?` marks an optional field. A failure is ' +
      '`{code, message, hint}`.',
    ...chapter('MCP tools', entries.filter(isListed)),
    ...chapter(
      'Commands for the studio and HTTP',
      entries.filter((entry) => !isListed(entry)),
    ),
  ].join('\n\n')}\n`;
}
