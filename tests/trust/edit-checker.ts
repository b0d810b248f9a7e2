import type { Random } from '../../shared/engine/random';
import { computeSha1 } from '../../shared/engine/sha1';
import type { Assistant } from '../support/assistant';
import { expect } from '../support/fixtures';

interface Refusal {
  code: string;
  message: string;
}

const filename = 'ledger.dsp';
const patch = (n: number) => `process = hslider("x", 0, 0, 1e6, 1) + ${n} : /(1e6);\n`;

/** Makes random edits, and remembers what it was promised of each. */
export class EditChecker {
  acknowledged = 0;
  #count = 0;
  /** By SHA-1. */
  readonly #versions = new Map<string, { code: string; label: string }>();
  readonly #presets: string[] = [];
  /** What was refused for want of room, by SHA-1 or name. */
  readonly #refused: string[] = [];
  /** The last that was acknowledged, and any later ones that were cut off and so may have held. */
  #values = [0];
  #drafts: (string | undefined)[] = [undefined];
  #notes = { filename: 'notes.dsp', sha1: '' };

  constructor(
    private readonly client: () => Assistant,
    private readonly random: Random,
  ) {}

  async open(): Promise<void> {
    const { call } = this.client();
    this.#notes.sha1 = (await call('submit', { filename: 'notes.dsp', code: patch(0) })).sha1;
    expect(await this.submit()).toBeNull();
  }

  /** One edit of any kind. Like the others, it gives its failure, or null. */
  edit(): Promise<Refusal | null> {
    const edits = [this.submit, this.#setValue, this.#savePreset, this.#type];
    return edits[Math.floor(this.random() * edits.length)].call(this);
  }

  async editUntilFailure(): Promise<Refusal> {
    for (;;) {
      const failure = await this.edit();
      if (failure) return failure;
    }
  }

  async submit(paddingLines = 0): Promise<Refusal | null> {
    const label = `Edit ${++this.#count}`;
    const code = patch(this.#count) + '// padding\n'.repeat(paddingLines);
    const sha1 = await computeSha1(code);
    const failure = await this.#ask('submit', { filename, code, label }, sha1);
    if (!failure) this.#versions.set(sha1, { code, label });
    return failure;
  }

  /** Fails if anything acknowledged is missing, or anything refused is there. */
  async check(): Promise<void> {
    const { call } = this.client();
    const source = (session) => call('get_view_content', { view: 'dsp', ...session });
    const { sessions } = await call('list_sessions', { filename });
    const labels = new Map(sessions.map(({ sha1, label }) => [sha1, label]));
    const found = await Promise.all(
      [...this.#versions.keys()].map(async (sha1) => ({
        code: (await source({ filename, sha1 })).content,
        label: labels.get(sha1),
      })),
    );
    expect(found).toEqual([...this.#versions.values()]);

    const { params, presets } = await call('get_run_params');
    expect(this.#values).toContain(params['/dsp/x']);
    expect(this.#presets.filter((name) => !presets.includes(name))).toEqual([]);
    expect(this.#drafts).toContain((await source(this.#notes)).draft ?? undefined);
    expect(this.#refused.filter((key) => labels.has(key) || presets.includes(key))).toEqual([]);
  }

  async #setValue() {
    const x = ++this.#count;
    const failure = await this.#ask('set_run_params', { params: { x } });
    if (!failure) this.#values = [x];
    else if (failure.code !== 'storage_full') this.#values.push(x);
    return failure;
  }

  async #savePreset() {
    const name = `Preset ${++this.#count}`;
    const failure = await this.#ask('save_preset', { name }, name);
    if (!failure) this.#presets.push(name);
    return failure;
  }

  async #type() {
    const text = `process = ${++this.#count}`;
    const failure = await this.#ask('set_draft', { ...this.#notes, text });
    this.#drafts = failure ? [...this.#drafts, text] : [text];
    return failure;
  }

  async #ask(name: string, args: object, key?: string): Promise<Refusal | null> {
    const result = await this.client()
      .raw(name, args)
      .catch((thrown: Error) => thrown);
    if (result instanceof Error) return { code: 'no_bridge', message: result.message };
    const { content, isError } = result;
    if (!isError) {
      this.acknowledged++;
      return null;
    }
    const failure = JSON.parse(content[0].text);
    if (key && failure.code === 'storage_full') this.#refused.push(key);
    return failure;
  }
}
