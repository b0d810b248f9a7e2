import { tables, type Change, type Head, type TableName, type Workspace } from './state';

/** Rows are small JSON values, and equal ones are built with their keys in one order. */
export const sameJson = (a: unknown, b: unknown): boolean =>
  a === b || (a !== undefined && JSON.stringify(a) === JSON.stringify(b));

/** The changes that lead from one workspace to another. Untouched tables cost nothing. */
export function changesBetween(
  from: Workspace,
  to: Workspace,
  names: readonly TableName[] = tables,
): Change[] {
  const changes: Change[] = [];
  for (const name of names) {
    if (from[name] === to[name]) continue;
    for (const key of from[name].keys()) {
      if (!to[name].has(key)) changes.push([name, key, null]);
    }
    for (const [key, row] of to[name]) {
      if (!sameJson(from[name].get(key), row)) changes.push([name, key, row] as Change);
    }
  }
  return changes;
}

/** A new workspace that shares every table and row that the changes leave alone. */
export function withChanges(workspace: Workspace, changes: readonly Change[]): Workspace {
  const copies: Partial<Record<TableName, Map<string, unknown>>> = {};
  for (const [name, key, row] of changes) {
    const table = (copies[name] ??= new Map<string, unknown>(workspace[name]));
    if (row === null) table.delete(key);
    else table.set(key, row);
  }
  return { ...workspace, ...copies } as Workspace;
}

/** Keeps the old head where nothing in it changes, so that heads compare by identity. */
export function withHead(workspace: Workspace, fields: Partial<Head>): Workspace {
  const head = { ...workspace.head, ...fields };
  return sameJson(head, workspace.head) ? workspace : { ...workspace, head };
}
