import { beforeAll, describe, expect, test } from 'vitest';
import {
  foreignNames,
  vocabularySymbols,
} from '../../../shared/engine/compiler/library/vocabulary';
import { instructions } from '../../../shared/contract/instructions';
import { openApp } from '../../support/app';
import { compile } from '../../support/faust';
import { libraryService as library } from '../../support/library';
import { checkReply } from '../../support/schemas';

const std = 'import("stdfaust.lib");\n';
const myLib = `${std}// Makes any signal growl.\ngrowl(amount) = *(amount) : ma.tanh;\ntones = environment { low = 55; };\n`;

let call;
beforeAll(async () => {
  const app = await openApp();
  await app.call('submit', { filename: 'my.lib', code: myLib });
  call = async (name, args) => {
    const reply = await app.call(name, args);
    checkReply(name, reply);
    return reply;
  };
});

const search = async (query: string, more = {}) =>
  (await call('search_faust_lib', { query, ...more })).results.map((one) => one.qualifiedName);

describe('search_faust_lib', () => {
  test.each([
    ['lowpass', 'fi.lowpass'],
    ['low-pass filters', 'fi.lowpass'],
    ['lowpas', 'fi.lowpass'],
    ['make it darker', 'fi.lowpass'],
    ['FM synthesis', 'sy.fm'],
    ['plucked string', 'pm.ks'],
    ['spring reverb', 're.springreverb'],
    ['a dark hall with a long tail', 're.zita_rev1_stereo'],
    ['band limited square wave', 'os.square'],
    ['stereo compressor', 'co.compressor_stereo'],
    ['midi to hz', 'ba.midikey2hz'],
    ['os.saw2', 'os.saw2'],
    ['growl', 'library("my.lib").growl'],
  ])('"%s" finds %s first', async (query, symbol) => {
    expect((await search(query))[0]).toBe(symbol);
  });

  test.each([
    ['oversampling', /^(?:aa\.\w+ ?){3}$/, 'cannot oversample'],
    ['4x oversampled distortion', /aa\./, 'cannot oversample'],
    ['convolution', /^fi\.conv /, '256 taps'],
    ['convolution reverb', /fi\.conv/, 'not for a room'],
    ['true peak', /an\.true_peak/, 'an.true_peak may not compile'],
  ])('"%s" comes with its limits', async (query, names, limits) => {
    const { results, hint } = await call('search_faust_lib', { query, limit: 3 });
    expect(results.map((one) => one.qualifiedName).join(' ')).toMatch(names);
    expect(hint).toContain(limits);
  });

  test('"reverb" finds reverbs, and a module narrows the search', async () => {
    expect((await search('reverb')).slice(0, 4).join(' ')).toMatch(/^(?:re\.\w+ ?){4}$/);
    expect((await search('lowpass', { module: 've', limit: 3 })).join(' ')).toMatch(
      /^(?:ve\.\w+ ?){3}$/,
    );
    await expect(search('x', { module: 'filtres' })).rejects.toMatchObject({
      hint: 'Did you mean filters?',
    });
  });

  test.each(['', ' ?? ', 'qqqqzz '.repeat(9999)])('no match gives a hint (%#)', async (query) => {
    expect(await call('search_faust_lib', { query })).toMatchObject({
      results: [],
      hint: expect.any(String),
    });
  });

  test('the vocabulary names only symbols that exist', async () => {
    for (const name of [...vocabularySymbols, ...[...foreignNames.values()].flat()]) {
      expect((await library.lookUp({}, name)).symbol.qualifiedName).toBe(name);
    }
  });
});

describe('get_faust_symbol', () => {
  test.each(['fi.lowpass', 'lowpass', 'filters.lowpass', 'fi.lowpass(2, 500)'])(
    '%s',
    async (name) => {
      const { symbol, alternatives } = await call('get_faust_symbol', { symbol: name });
      expect(symbol).toMatchObject({
        qualifiedName: 'fi.lowpass',
        summary: 'Nth-order Butterworth lowpass filter.',
        usage: '_ : lowpass(N,fc) : _',
        params: [{ name: 'N' }, { name: 'fc' }],
      });
      const lines = (await library.text(symbol.source.file)).split('\n');
      expect(lines[symbol.source.line - 1]).toMatch(/^lowpass\(N,fc\) =/);
      expect(alternatives.map((one) => one.qualifiedName)).toContain('fi.highpass');
    },
  );

  test('an undocumented symbol has a valid reply from each tool', async () => {
    const { symbols } = await library.listModule({}, 'tubes');
    const symbol = symbols.find(({ documented }) => !documented).qualifiedName;
    expect((await call('get_faust_symbol', { symbol })).symbol.usage).toContain(symbol);
    expect((await call('get_faust_examples', { symbolOrModule: symbol })).hint).toContain(
      'no example',
    );
    const explained = await call('explain_faust_symbol_for_goal', { symbol, goal: '' });
    expect(explained.recommendation).toContain('no documentation');
  });

  test('an unknown one names the nearest', async () => {
    await expect(call('get_faust_symbol', { symbol: 'fi.lowpas' })).rejects.toMatchObject({
      code: 'not_found',
      hint: expect.stringMatching(/^Did you mean fi.lowpass/),
    });
  });
});

test('a module goes by three names', async () => {
  for (const module of ['filters', 'filters.lib', 'fi']) {
    const reply = await call('list_faust_module', { module, limit: 5 });
    expect(reply).toMatchObject({ module: 'filters', file: 'filters.lib', aliasHints: ['fi'] });
    expect(reply.symbols).toHaveLength(5);
    expect(reply.total).toBeGreaterThan(100);
  }
});

test('a long list has short entries, and loses none', async () => {
  for (const module of ['pm', 'fi', 'ba', 'os', 'ma']) {
    const reply = await call('list_faust_module', { module });
    expect(JSON.stringify(reply).length, module).toBeLessThan(31_000);
    expect(reply.symbols).toHaveLength(Math.min(200, reply.total));
  }
  const [first] = (await call('list_faust_module', { module: 'pm', limit: 20 })).symbols;
  expect(first).toHaveProperty('usage');
});

test('examples are whole programs that compile', async () => {
  const { scope, examples } = await call('get_faust_examples', { symbolOrModule: 'en', limit: 4 });
  const [pluck] = (await call('get_faust_examples', { symbolOrModule: 'pm.ks' })).examples;
  expect([scope, examples.length]).toEqual(['module', 4]);
  for (const { symbol, code } of [...examples, pluck]) {
    expect(code).toContain(symbol);
    expect((await compile(code)).process.description.outputs).toBeGreaterThan(0);
  }
});

test('a search leads to an example that plays', async () => {
  const [symbol] = await search('pink noise');
  expect(symbol).toBe('no.pink_noise');
  const { examples } = await call('get_faust_examples', { symbolOrModule: symbol });
  expect((await call('submit', { code: examples[0].code })).errors).toBe('');
  expect((await call('listen', { image: false })).loudnessLufs).toBeGreaterThan(-60);
});

test('an explanation depends on the goal', async () => {
  const explain = (goal) => call('explain_faust_symbol_for_goal', { symbol: 'fi.lowpass', goal });
  const [dark, acid] = [await explain('make it darker'), await explain('a squelchy acid bass')];
  expect(dark.recommendation).toMatch(/best match.*set fc.*Give N as a number/);
  expect(dark.alternatives).toEqual([]);
  expect(acid.alternatives[0].qualifiedName).toBe('fi.resonlp');
  expect((await compile(acid.patch)).process.description.outputs).toBe(1);
});

test("the guide's patches and fixes compile, and the instructions fit", async () => {
  const { starters, mistakes } = await call('get_onboarding_guide', {});
  expect((await compile(starters.instrument)).effect.description.outputs).toBe(2);
  expect((await compile(starters.effect)).process.description.inputs).toBe(2);
  for (const { wrong, right } of mistakes) {
    const fixed = await compile(std + right);
    const mistaken = await compile(std + wrong).catch(() => null);
    expect(mistaken?.process.wasm, wrong).not.toEqual(fixed.process.wasm);
  }
  expect(Buffer.byteLength(instructions)).toBeLessThan(2000);
});

describe('for the editor', () => {
  const code = `import("my.lib");\nmine = library("my.lib");\nvoice(hz) = par(i, 2, HERE) with {\n  detune = 1.01; // In ratio.\n};\nprocess = THERE`;
  const source = { filename: 'a.dsp', code, files: { 'my.lib': myLib } };
  const names = async (mark, qualifier = '') =>
    (await library.complete(source, code.indexOf(mark), qualifier)).map(({ name }) => name);
  const resolve = (name) => library.resolve(source, code.indexOf('HERE'), name);

  test('completion follows scope, in a text that is half written', async () => {
    expect((await names('HERE')).slice(0, 7)).toEqual([
      'detune',
      'hz',
      'i',
      'mine',
      'voice',
      'process',
      'growl',
    ]);
    expect(await names('THERE')).toEqual(expect.arrayContaining(['growl', 'os']));
    expect(await names('THERE')).not.toContain('detune');
    expect(await names('THERE', 'os')).toContain('sawtooth');
    expect(await names('THERE', 'os')).not.toContain('ma');
    expect(await names('THERE', 'mine.tones')).toEqual(['low']);
    expect(await names('THERE', 'nothing')).toEqual([]);
  });

  test('a name leads to its definition and its comment', async () => {
    expect(await resolve('detune')).toMatchObject({
      summary: 'In ratio.',
      source: { file: 'a.dsp', line: 4 },
    });
    expect(await resolve('mine.growl')).toMatchObject({
      summary: 'Makes any signal growl.',
      usage: 'mine.growl(amount)',
      origin: 'user',
      source: { file: 'my.lib', line: 3 },
    });
    expect(await resolve('os.osc')).toMatchObject({ origin: 'standard', documented: true });
    expect(await resolve('os.oscc')).toBeNull();
  });

  test.each(['{', '(', 'a=', '//---`', '"', '/*', 'a=b with{', '// * `a`\n'])(
    'a text of nothing but %j is read',
    async (scrap) => {
      const junk = { filename: 'a.dsp', code: `x = 1;\n${scrap.repeat(20_000)}`, files: {} };
      expect((await library.complete(junk, 0, '')).map(({ name }) => name)).toContain('x');
    },
  );
});
