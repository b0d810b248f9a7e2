import famulusLicence from '../../../LICENSE?raw';
import { Failure } from '../../contract/errors';
import { sayList } from '../../contract/wording';
import { asPlayed } from '../player/assemble';
import { listCredits } from '../player/credits';
import { planTake } from '../player/plan';
import { render } from '../player/render';
import { generateBuildFiles } from './build-files';
import { describePlugin, type PluginParts } from './describe';
import { countPluginOutputs, type PluginSpec } from './spec';
import licences from './template/LICENSES.md?raw';
import readme from './template/README.md?raw';
import workflow from './template/workflow.yml?raw';

/** A plugin's source folder, but for the Faust code. */
export interface PackedPlugin {
  spec: PluginSpec;
  /** A sentence on what kind of plugin it is. */
  summary: string;
  files: Record<string, string>;
  warnings: string[];
}

/** An effect that starts later than this is taken to mean it, as an echo does. */
const longestLatencyMs = 50;

const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

function summarise(spec: PluginSpec): string {
  const { kind, voices, sidechain, process, controls, parameters, presets, latency } = spec;
  const used = controls.filter(({ id }) => parameters.includes(id));
  const facts = [
    voices > 0 && counted(voices, 'voice'),
    process.inputs > 0 && counted(process.inputs - sidechain, 'input'),
    sidechain > 0 && counted(sidechain, 'sidechain input'),
    counted(countPluginOutputs(spec), 'output'),
    counted(used.length, 'parameter'),
    presets.length > 1 && counted(presets.length - 1, 'preset'),
    spec.sounds.length > 0 && counted(spec.sounds.length, 'sound'),
    latency.frames > 0 && `a latency of ${counted(latency.frames, 'sample')}`,
    latency.seconds > 0 && `a latency of ${latency.seconds} s`,
  ].filter((fact) => typeof fact === 'string');
  return `It is ${kind === 'generator' ? 'a' : 'an'} ${kind} with ${sayList(facts)}.`;
}

/** Plays a moment of it, with a note or a click. A patch that could never sound is refused. */
function tryOut(parts: PluginParts, spec: PluginSpec): string[] {
  const { program, voices, values, sounds } = parts;
  const notes = spec.kind === 'instrument' ? [{ note: 60 }] : [];
  const take = { notes, input: { type: 'impulse' } } as const;
  const { plan } = planTake(program, take, { values, voices, durationMs: longestLatencyMs });
  // These sounds are not at the plan's rate, so no later render may reuse this player.
  const key = `unconverted ${parts.soundsKey}`;
  try {
    const { channels, finite } = render({ program, plan, media: { key, sounds, recordings: [] } });
    if (!finite) {
      return [
        'The patch gives NaN or infinity, at which the plugin falls silent. listen shows where.',
      ];
    }
    const onset = channels[0]!.findIndex((_, frame) => channels.some((it) => it[frame] !== 0));
    const isDeclared = spec.latency.frames + spec.latency.seconds > 0;
    if (spec.kind !== 'effect' || isDeclared || onset < 2) return [];
    return [
      `The output is ${onset} samples late at ${plan.sampleRate} Hz. For a DAW to make up for that, add: declare latency_frames "${onset}"; or, if it follows the rate: declare latency_sec "${Number((onset / plan.sampleRate).toPrecision(6))}";`,
    ];
  } catch (thrown) {
    // Another input may be all that it needs.
    const { code, message, hint } = Failure.from(thrown);
    if (code !== 'dsp_trap' || spec.process.inputs === 0) throw thrown;
    return [`${message} The plugin falls silent at that. ${hint}`];
  }
}

const markdownText = (text: string) => text.replace(/[\\`*_[\]<>#&]/g, '\\$&');
const markdownBlock = (text: string) => text.trim().replace(/^(?=.)/gm, '    ');

const fill = (template: string, texts: Record<string, string>) =>
  template.replace(/\{\{(\w+)\}\}/g, (_, key: string) => texts[key]!);

/** Generates a plugin's sources. It fails, with the reason, for a patch that cannot be a plugin. */
export function packPlugin(parts: PluginParts): PackedPlugin {
  const spec = describePlugin(parts);
  const { lines, copyleft } = listCredits(asPlayed(parts.program, parts.voices));
  const followsClock = spec.controls.some(({ midi }) =>
    midi.some(({ type }) => ['clock', 'start', 'stop'].includes(type)),
  );
  const warnings = [
    ...tryOut(parts, spec),
    followsClock &&
      'Few hosts send a plugin the messages that [midi:clock], [midi:start] and [midi:stop] follow.',
    copyleft.length > 0 &&
      `The plugin holds code under the GPL: ${copyleft.join(', ')}. Whoever gets a build must be able to get this source folder, under the GPL.`,
  ].filter((warning) => typeof warning === 'string');

  const summary = summarise(spec);
  const files = {
    'README.md': fill(readme, { name: markdownText(spec.name), summary }),
    'LICENSES.md': fill(licences, {
      credits: lines.length > 0 ? markdownBlock(lines.join('\n')) : 'They declare none.',
      famulus: markdownBlock(famulusLicence),
    }),
    '.github/workflows/build.yml': workflow,
    '.gitignore': '/build/\n/build.log\n/plugins/\n',
    ...generateBuildFiles(spec),
  };
  return { spec, summary, files, warnings };
}
