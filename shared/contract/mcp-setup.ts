import type { McpSettings } from './protocol';

/** Windows' shells take double quotes; elsewhere only single ones keep every character. */
function quoted(word: string): string {
  if (/^[\w./:@=-]+$/.test(word)) return word;
  return /(^|=)([a-z]:|\\)\\/i.test(word) ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** The shell command that adds Famulus to Claude Code, in every folder and not only the present one. */
export function claudeCodeCommand({ command, args, env }: McpSettings): string {
  const variables = Object.entries(env).flatMap(([name, value]) => ['-e', `${name}=${value}`]);
  const words = [...variables, '--', command, ...args].map(quoted);
  return `claude mcp add --scope user famulus ${words.join(' ')}`;
}

/** The JSON that most other clients take. VS Code's documents ask for its `type`. */
export function mcpServersJson({ command, args, env }: McpSettings): string {
  const famulus = { type: 'stdio', command, args, ...(Object.keys(env).length > 0 && { env }) };
  return JSON.stringify({ mcpServers: { famulus } }, null, 2);
}
