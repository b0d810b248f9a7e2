import { Failure } from '../../../contract/errors';
import { baseName } from '../../../contract/filenames';
import { nearestNames } from '../../../contract/nearest';
import { sayList } from '../../../contract/wording';
import { findDependencies } from '../dependencies';
import type { Source } from '../service';
import { cleanSource } from '../syntax/clean';
import { aliasedLibrary, outline, type Block, type Definition } from '../syntax/outline';

/** A name that one of the user's files defines, at any depth. */
export interface Target {
  file: string;
  /** The definitions that it lies in, then itself: `voice.env`. */
  path: string;
  /** One, or several for a function that is defined by cases. */
  rules: [Definition, ...Definition[]];
  /** The definition that holds it, and the block of that definition in which it stands. */
  parent?: { target: Target; definition: Definition; block: Block } | undefined;
}

/** The definitions that a name was taken to mean, and others that it could have meant. */
export interface Match {
  targets: Target[];
  others: Target[];
}

function listBlock(file: string, { definitions }: Block, parent?: Target['parent']): Target[] {
  const targets = new Map<string, Target>();
  const inner = definitions.flatMap((definition) => {
    const path = parent ? `${parent.target.path}.${definition.name}` : definition.name;
    targets.get(path)?.rules.push(definition);
    const target = targets.get(path) ?? { file, path, rules: [definition], parent };
    targets.set(path, target);
    return definition.blocks.flatMap((block) =>
      listBlock(file, block, { target, definition, block }),
    );
  });
  return [...targets.values(), ...inner];
}

/** How a target is written so that it can mean no other. */
export const fullName = ({ file, path }: Target): string => `${file}:${path}`;

/** The definitions in a patch and in the user's files that it reads. Offsets are in the cleaned texts. */
export class Targets {
  readonly all: Target[];
  readonly #patch: string;
  /** For `mine = library("my.lib")`, the file that `mine` stands for. */
  readonly #aliases = new Map<string, string>();

  constructor(source: Source) {
    const { files, links } = findDependencies(source);
    this.#patch = source.filename;
    this.all = [source.filename, ...files].flatMap((file) =>
      listBlock(
        file,
        outline(cleanSource(file === source.filename ? source.code : (source.files[file] ?? ''))),
      ),
    );
    for (const { file, rules } of this.all) {
      const library = aliasedLibrary(rules[0]);
      const link =
        library &&
        links.find(({ reference }) => reference.from === file && reference.name === library);
      if (link && link.resolution.found === 'file')
        this.#aliases.set(rules[0].name, link.resolution.path);
    }
  }

  /**
   * What `env`, `voice.env`, `mine.env` or `my.lib:voice.env` means. A whole path comes before the
   * end of one, and the patch before its libraries; among equals, it means all of them.
   */
  match(name: string): Match {
    const colon = name.lastIndexOf(':');
    const [file, path] = [name.slice(0, Math.max(0, colon)), name.slice(colon + 1).trim()];
    const [prefix = '', ...rest] = path.split('.');
    const rank = (target: Target): number => {
      if (file && target.file !== file && baseName(target.file) !== file) return 0;
      if (target.file === this.#aliases.get(prefix) && target.path === rest.join('.')) return 3;
      if (target.path === path) return target.file === this.#patch ? 4 : 3;
      if (!target.path.endsWith(`.${path}`)) return 0;
      return target.file === this.#patch ? 2 : 1;
    };
    const found = this.all.filter((target) => rank(target) > 0);
    const best = found.reduce((most, target) => Math.max(most, rank(target)), 0);
    return {
      targets: found.filter((target) => rank(target) === best),
      others: found.filter((target) => rank(target) < best),
    };
  }

  /** The shortest name that means this target alone. */
  shortestName(target: Target): string {
    const isExact = (name: string) => {
      const { targets } = this.match(name);
      return targets.length === 1 && targets[0] === target;
    };
    return [target.rules[0].name, target.path].find(isExact) ?? fullName(target);
  }

  /** The failure for a name that means nothing. `labels` are the bargraphs', which may be named too. */
  unknown(name: string, labels: string[]): Failure {
    const last = name.split(/[.:]/).at(-1) ?? '';
    const names = this.all.map(({ rules }) => rules[0].name);
    const similar = nearestNames(last, [...names, ...labels]);
    const owner = this.all.find(({ rules }) =>
      rules.some(({ signature }) => signature.includes(last)),
    );
    const hint = owner
      ? `It is a parameter of ${owner.path}. Probe the signal that is passed for it, or define a name for it there and use that.`
      : similar.length > 0
        ? `Did you mean ${similar.join(', or ')}?`
        : `Give the signal a name of its own, such as tone = os.osc(440); and use that. The names there are: ${sayList([...new Set(names)], 12)}.`;
    return new Failure(
      'not_found',
      `Neither ${this.#patch} nor a library of yours that it reads defines ${JSON.stringify(name.slice(0, 80))}.`,
      hint,
    );
  }
}
