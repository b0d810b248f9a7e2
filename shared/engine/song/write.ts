// From a song's data to text. An existing text changes only where the data did.
import { diffArrays } from 'diff';
import { isAlias, isCollection, isMap, isNode, isScalar, isSeq, visit } from 'yaml';
import { Document, Pair, Scalar, YAMLMap, YAMLSeq, type Alias, type Node } from 'yaml';
import { keepLayout } from './keep-layout';
import { foldRows, foldText, isFolded, mostSpeltOut, rowFields, unfoldText } from './long-lists';
import { findPair, parseSong, readDocument } from './parse';
import { defaultFader, defaultMix, entryOf, isSameData, type Song } from './song';

type Data = Record<string, unknown>;

const isData = (value: unknown): value is Data =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const without = (data: object, defaults: object): Data =>
  Object.fromEntries(
    Object.entries(data).filter(([key, value]) => !isSameData(value, (defaults as Data)[key])),
  );

/** A song without the fields that need not be written. */
function withoutDefaults(song: Song): Data {
  const strips = (all: Song['tracks'] | Song['buses'], mix: object) =>
    Object.fromEntries(
      Object.entries<Song['buses'][string]>(all).map(([name, strip]) => [
        name,
        without({ ...strip, mix: without(strip.mix, mix) }, { effects: [], mix: {} }),
      ]),
    );
  const sparse = {
    ...song,
    tracks: strips(song.tracks, defaultMix),
    buses: strips(song.buses, defaultFader),
    master: without(song.master, { level: 0, effects: [] }),
  };
  const empty = { tempoChanges: [], meter: 4, swing: 0, progression: [], buses: {}, master: {} };
  return without(sparse, empty);
}

/** The fields whose items each get a line. */
const blockFields = new Set('tracks buses sections parts steps automation'.split(' '));
const widest = 90;

const keyNode = (key: string) => new Scalar(/^(0|[1-9]\d{0,8})$/.test(key) ? Number(key) : key);

/** A new node, on one line if it is short and holds nothing that is best read line by line. */
function createNode(value: unknown, field = '', asRows = false): Node {
  if (typeof value !== 'object' || value === null) return new Scalar(value);
  const columns = entryOf(rowFields, field);
  const node = Array.isArray(value) ? new YAMLSeq() : new YAMLMap();
  if (isSeq(node)) {
    const items = value as unknown[];
    const toRow = (item: unknown) => columns?.map((key) => (item as Data)[key]) ?? [];
    if (columns && items.length > mostSpeltOut) return new Scalar(foldRows(items.map(toRow)));
    node.items = items.map((it) => createNode(columns && asRows ? toRow(it) : it));
  } else {
    node.items = Object.entries(value).map(
      ([key, it]) => new Pair(keyNode(key), createNode(it, key)),
    );
  }
  node.flow = fitsOnLine(node, field);
  return node;
}

const needsLines = (node: unknown) =>
  isCollection(node) ? !node.flow && node.items.length > 0 : isScalar(node) && isFolded(node.value);

function fitsOnLine(node: YAMLMap | YAMLSeq, field: string): boolean {
  const values = isMap(node) ? node.items.map(({ value }) => value) : node.items;
  if (values.length === 0) return true;
  if (blockFields.has(field) || values.some(needsLines)) return false;
  const isRow = isSeq(node) && values.every(isScalar);
  return isRow || JSON.stringify(node).length <= widest;
}

/** One value before and after an edit, and as it is written anew. */
interface Change {
  before: unknown;
  after: unknown;
  sparse: unknown;
}

/** Gives a new node the comments of the one that it replaces. */
function inPlaceOf(old: unknown, node: Node): Node {
  if (!isNode(old)) return node;
  const { comment, commentBefore, spaceBefore } = old;
  return Object.assign(node, { comment, commentBefore, spaceBefore });
}

function updateMap(map: YAMLMap, before: Data, after: Data, sparse: Data): void {
  const keys = Object.keys(after);
  const gone = Object.keys(before).filter((key) => !Object.hasOwn(after, key));
  for (const [at, key] of keys.entries()) {
    const change = {
      before: entryOf(before, key),
      after: after[key],
      sparse: entryOf(sparse, key),
    };
    if (isSameData(change.before, change.after)) continue;
    const oldKey =
      change.before === undefined && gone.find((it) => isSameData(before[it], after[key]));
    const pair = findPair(map, oldKey || key);
    if (pair && oldKey) {
      pair.key = inPlaceOf(pair.key, keyNode(key));
      gone.splice(gone.indexOf(oldKey), 1);
    } else if (pair) pair.value = update(pair.value, change, key);
    else if (change.sparse !== undefined) {
      const earlier = keys.slice(0, at).map((it) => findPair(map, it));
      const index = map.items.indexOf(earlier.findLast(Boolean)!) + 1;
      map.items.splice(
        index || map.items.length,
        0,
        new Pair(keyNode(key), createNode(change.sparse, key)),
      );
    }
  }
  const removed = new Set(gone.map((key) => findPair(map, key)));
  map.items = map.items.filter((pair) => !removed.has(pair));
}

/** Items that stay keep their nodes, and so their comments, also where they move or change. */
function updateSeq(seq: YAMLSeq, before: unknown[], after: unknown[], field: string): void {
  const identity = (item: unknown) => JSON.stringify(isData(item) ? (item.name ?? item) : item);
  const [old, wanted] = [before.map(identity), after.map(identity)];
  const parts = diffArrays(old, wanted, { maxEditLength: 500 }) ?? [
    { count: old.length, removed: true, added: false },
    { count: wanted.length, removed: false, added: true },
  ];
  /** For each new item, the index of the old one that it continues. */
  const sources: (number | undefined)[] = [];
  const free = new Set<number>();
  let next = 0;
  for (const { count, added, removed } of parts) {
    for (let i = 0; i < count; i++) {
      if (removed) free.add(next++);
      else sources.push(added ? undefined : next++);
    }
  }
  const take = (index: number | undefined) => (free.delete(index ?? -1) ? index : undefined);
  const freeByIdentity = new Map([...free].map((index) => [old[index], index]));
  const moved = sources.map((index, at) => index ?? take(freeByIdentity.get(wanted[at])));
  const asRows = isSeq(seq.items[0]) || after.length > mostSpeltOut;
  seq.items = moved.map((found, at) => {
    const index = (moved[at] = found ?? take((moved[at - 1] ?? at - 1) + 1));
    const node = seq.items[index ?? -1];
    const change = { before: before[index ?? -1], after: after[at], sparse: after[at] };
    if (node && !(isSeq(node) && !isSameData(change.before, change.after)))
      return update(node, change, '');
    return inPlaceOf(node, (createNode([after[at]], field, asRows) as YAMLSeq<Node>).items[0]!);
  });
}

function update(node: unknown, { before, after, sparse }: Change, field: string): unknown {
  if (isSameData(before, after)) return node;
  const isFilled = isCollection(node) && node.items.length > 0;
  if (isFilled && isMap(node) && isData(before) && isData(after)) {
    updateMap(node, before, after, isData(sparse) ? sparse : {});
    // A map on one line is opened up once it holds something that needs lines of its own.
    if (node.items.some(({ value }) => needsLines(value))) node.flow = false;
  } else if (isFilled && isSeq(node) && Array.isArray(before) && Array.isArray(after)) {
    const grows = node.items.length <= mostSpeltOut && after.length > mostSpeltOut;
    updateSeq(node, before, after, field);
    if (grows || node.items.some(needsLines)) node.flow = false;
  } else if (isScalar(node) && typeof node.value === typeof after) {
    return Object.assign(inPlaceOf(node, new Scalar(after)), { type: node.type });
  } else return inPlaceOf(node, createNode(sparse ?? (isData(after) ? {} : after), field));
  return node;
}

/** Spells out each alias whose anchor the edit changed or removed. */
function settleAliases(document: Document, meanings: Map<Alias, unknown>): void {
  visit(document, {
    Alias(_, alias) {
      const [meant, now] = [
        meanings.get(alias),
        alias.resolve(document)?.toJS(document) as unknown,
      ];
      return isSameData(meant, now) ? undefined : inPlaceOf(alias, createNode(meant));
    },
  });
}

/** Lists are written `[a, b]`, and maps `{ a: 1 }`. */
function print(document: Document, model = ''): string {
  const indent = /^tracks:.*\n(?:\s*(?:#.*)?\n)*?( +)[^\s#]/m.exec(model)?.[1]?.length ?? 2;
  const options = { lineWidth: 0, indent, indentSeq: !/^- /m.test(model) };
  const padded = document.toString(options);
  const lines = padded.split('\n');
  const tight = document.toString({ ...options, flowCollectionPadding: false }).split('\n');
  // The library pads both kinds of bracket or neither. Its padding is where the two texts differ.
  return lines.map((line, at) => withTightLists(line, tight[at] ?? line)).join('\n');
}

function withTightLists(padded: string, tight: string): string {
  if (!padded.includes('[')) return padded;
  let [line, at] = ['', 0];
  for (let i = 0; i < padded.length; i++) {
    const isPadding = padded[i] !== tight[at];
    if (!isPadding) at++;
    if (!isPadding || (padded[i - 1] !== '[' && padded[i + 1] !== ']')) line += padded[i]!;
  }
  return line;
}

/** The text of a song that has none yet. */
export function formatSong(song: Song): string {
  const document = new Document();
  document.contents = Object.assign(createNode(withoutDefaults(song)), { flow: false });
  return unfoldText(print(document));
}

/** The text with this song in it. Its comments stay, and so do the lines that the change spares. */
export function rewriteSong(text: string, song: Song): string {
  if (text.includes('\r\n'))
    return rewriteSong(text.replace(/\r+\n/g, '\n'), song).replaceAll('\n', '\r\n');
  const parsed = parseSong(text, 'The song');
  if (!parsed.ok) throw new Error(parsed.errors);
  if (isSameData(parsed.song, song)) return text;
  const folded = foldText(text);
  const document = readDocument(folded);
  if (!isMap(document.contents))
    return `${text.trim() && `${text.trimEnd()}\n`}${formatSong(song)}`;

  const meanings = new Map<Alias, unknown>();
  visit(document, (_, node) => {
    if (isAlias(node)) meanings.set(node, node.resolve(document)?.toJS(document));
  });
  const reprinted = print(document, folded);
  update(
    document.contents,
    { before: parsed.song, after: song, sparse: withoutDefaults(song) },
    '',
  );
  if (meanings.size > 0) settleAliases(document, meanings);
  const edited = print(document, folded);

  const kept = unfoldText(keepLayout(folded, reprinted, edited));
  const check = parseSong(kept, 'The song');
  return check.ok && isSameData(check.song, song) ? kept : unfoldText(edited);
}
