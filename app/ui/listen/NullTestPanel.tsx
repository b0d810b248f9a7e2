import { createMemo, For } from 'solid-js';
import type { Side } from '../../../shared/contract/tools/compare';
import type { Take } from '../../../shared/contract/tools/take';
import { type Audio, fromDb, peakOfAll } from '../../../shared/engine/analysis/audio';
import { currentVersion, parentOf, versionsByFile, versionsOf } from '../../workspace/sessions';
import { isPatch, settingsOf, type Version, type Workspace } from '../../workspace/state';
import { useWorkspace } from '../shell/workspace';
import { useStudio } from '../studio';
import { chosenSides, chooseSides } from './choices';
import { Curve } from './Curve';
import { Figures } from './Findings';
import { createLatestResult, Outcome, useReadyPatch } from './latest-result';
import { PreviewButton } from './PreviewButton';
import { formatLevel } from './words';
import { forPerson } from '../kit/for-person';

type Option = [title: string, side: Side];

const keyOf = ({ filename, sha1, preset, precision, sound }: Side) =>
  JSON.stringify([filename, sha1, preset, precision, sound]);

/** All that the open patch can be compared with, in groups. */
function listOptions(workspace: Workspace, filename: string): [group: string, options: Option[]][] {
  const version = ({ number, label, sha1 }: Version): Option => [
    `Version ${number}${label && ` · ${label}`}`,
    { filename, sha1 },
  ];
  const presets = settingsOf(workspace, filename).presets.map(({ name }) => name);
  const patches = [...versionsByFile(workspace).keys()].filter(
    (it) => it !== filename && isPatch(it),
  );
  return [
    [
      'This patch',
      [
        ['As it is now', { filename }],
        ['Default values', { filename, preset: 'default' }],
        ...presets.map((preset): Option => [`“${preset}”`, { filename, preset }]),
        ['In double precision', { filename, precision: 'double' }],
      ],
    ],
    ['Its versions', versionsOf(workspace, filename).toReversed().map(version)],
    ['Other patches', patches.map((other) => [other, { filename: other }])],
    ['Sounds', [...workspace.sounds.keys()].map((sound) => [sound, { sound }])],
  ];
}

/** A faint residual is played at this peak, so that what it is can be heard. */
const audiblePeak = fromDb(-18);

function amplify(audio: Audio): Audio {
  const gain = Math.max(1, audiblePeak / peakOfAll(audio));
  return { ...audio, channels: audio.channels.map((samples) => samples.map((x) => x * gain)) };
}

/** Two versions, presets, patches or sounds, by ear and by what is left when one is subtracted. */
export function NullTestPanel(props: { take: Take; filename: string }) {
  const { run } = useStudio();
  const workspace = useWorkspace();
  const ready = useReadyPatch();
  const groups = createMemo(() => listOptions(workspace(), props.filename), [], {
    equals: (a, b) => JSON.stringify(a) === JSON.stringify(b),
  });
  const sides = createMemo(
    () => {
      const filename = props.filename;
      const current = currentVersion(workspace(), filename);
      const parent = current && parentOf(workspace(), current);
      const offered = new Set(
        groups().flatMap(([, options]) => options.map(([, side]) => keyOf(side))),
      );
      const chosen = (side: Side | undefined) =>
        side && offered.has(keyOf(side)) ? side : undefined;
      const earlier = parent ? { filename, sha1: parent.sha1 } : { filename, preset: 'default' };
      return { a: chosen(chosenSides().a) ?? earlier, b: chosen(chosenSides().b) ?? { filename } };
    },
    undefined,
    { equals: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );
  const compared = createLatestResult(
    () => ready() && { ...props.take, ...sides() },
    (asked, signal) => run('compare_with_audio', asked, { signal }),
  );

  const chooser = (which: 'a' | 'b') => (
    <label>
      {which}
      <select
        aria-label={`Sound ${which}`}
        onChange={({ target }) =>
          chooseSides({ ...chosenSides(), [which]: JSON.parse(target.value) as Side })
        }
      >
        <For each={groups().filter(([, options]) => options.length > 0)}>
          {([group, options]) => (
            <optgroup label={group}>
              <For each={options}>
                {([title, side]) => (
                  <option
                    value={JSON.stringify(side)}
                    selected={keyOf(side) === keyOf(sides()[which])}
                  >
                    {title}
                  </option>
                )}
              </For>
            </optgroup>
          )}
        </For>
      </select>
    </label>
  );

  return (
    <>
      <div class="null-sides">
        {chooser('a')}
        {chooser('b')}
      </div>
      <Outcome of={compared} waiting="Comparing…">
        {(result) => {
          const reply = () => result().reply;
          const residual = () => (reply().identical ? undefined : result().residual);
          const level = (db: number | null) => (db === null ? null : formatLevel(db, 'dB'));
          const times = (ratio: number | null) => (ratio === null ? null : `× ${ratio.toFixed(2)}`);
          return (
            <>
              <div class="listen-row">
                <PreviewButton label="Hear a" audio={() => result().sounds.a}>
                  a
                </PreviewButton>
                <PreviewButton label="Hear b" audio={() => result().sounds.b}>
                  b
                </PreviewButton>
                <PreviewButton
                  label="Hear a − b, turned up"
                  audio={residual() && (() => amplify(residual()!))}
                >
                  a − b, turned up
                </PreviewButton>
              </div>
              <p>{forPerson(reply().summary)}</p>
              <Figures
                items={[
                  ['Residual', level(reply().residualDb)],
                  ['Once aligned', level(reply().alignedResidualDb)],
                  ['Lag of b', reply().lagSamples ? `${reply().lagSamples!} samples` : null],
                  ['Polarity', reply().polarity === -1 ? 'Inverted' : null],
                  ['CPU of b', times(reply().cpuRatio)],
                  ['Memory of b', times(reply().memoryRatio)],
                ]}
              />
              <For each={result().charts}>{(chart) => <Curve chart={chart} />}</For>
              <ul class="cards">
                <For each={reply().warnings}>
                  {(warning) => <li class="muted">{forPerson(warning)}</li>}
                </For>
              </ul>
            </>
          );
        }}
      </Outcome>
    </>
  );
}
