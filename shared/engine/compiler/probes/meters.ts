// Finds the probes' meters, and the patch's own, among the widgets of a compiled program.
import { metadataValues } from '../../player/metadata';
import type { DspCode, Program, UiItem, UiWidget } from '../../player/program';

/** One signal of a probe. */
export interface ProbeSignal {
  /** Tells it from the probe's other signals. */
  label: string;
  /** The paths of its meters in the probed program: `value`, or `low`, `high` and `flags`. */
  meters: Record<string, string>;
}

const widgetsIn = (items: UiItem[]): UiWidget[] =>
  items.flatMap((item) => ('items' in item ? widgetsIn(item.items) : item));

const isBargraph = ({ type }: UiWidget) => type.endsWith('bargraph');

function describeBargraph({ label, address, index, meta }: UiWidget, prefix: string) {
  const [id, output = 0, part = 'value'] = metadataValues(meta, 'famulus_tap')[0]?.split(' ') ?? [];
  const [moved] = metadataValues(meta, 'famulus_label');
  const path = prefix + address.replace(/#\d+$/, '');
  return {
    /** That of its tap; null for a bargraph of the patch's own. */
    id: id === undefined ? null : Number(id),
    output: Number(output),
    part,
    label: moved ?? label,
    /** As the patch has it. `meter` is its path in the probed program. */
    path:
      moved === undefined
        ? path
        : path.replace(/[^/]*$/, () => moved.replace(/[ #*,/?[\]{}()]/g, '_')),
    meter: prefix + address,
    cell: `${prefix}${index}`,
  };
}

/** A bargraph of a program, which may be a tap. */
export type Bargraph = ReturnType<typeof describeBargraph>;

/** Every bargraph, also those that share a path. */
export function listBargraphs({ process, effect }: Program): Bargraph[] {
  const inPart = (code: DspCode | null, prefix: string) =>
    widgetsIn(code?.description.ui ?? [])
      .filter(isBargraph)
      .map((widget) => describeBargraph(widget, prefix));
  return [...inPart(process, ''), ...inPart(effect, '/effect')];
}

const isOurs = ({ meta }: UiWidget) =>
  ['famulus_tap', 'famulus_label'].some((key) => metadataValues(meta, key).length > 0);

/** The patch's bargraphs that have no label, in the order in which the compiler has numbered them. */
const listUnlabelled = ({ description }: DspCode) =>
  widgetsIn(description.ui)
    .filter((widget) => /^[hv]bargraph\d+$/.test(widget.label) && !isOurs(widget))
    .sort((a, b) => a.index - b.index);

/**
 * Gives the patch's widgets the addresses that they have in the plain code. Taps change the numbers
 * of unlabelled bargraphs, and one outside the patch's only group puts another group round both.
 */
export function readdress(code: DspCode, plain: DspCode): DspCode {
  const isWrapped = code.description.ui[0]?.label !== plain.description.ui[0]?.label;
  const [renumbered, numbered] = [listUnlabelled(code), listUnlabelled(plain)];
  const visit = (item: UiItem): UiItem => {
    if ('items' in item) return { ...item, items: item.items.map(visit) };
    const original =
      renumbered.length === numbered.length ? numbered[renumbered.indexOf(item)] : undefined;
    if (original) return { ...item, label: original.label, address: original.address };
    const address = isWrapped ? item.address.replace(/^\/[^/]*/, '') : item.address;
    return { ...item, address: isOurs(item) ? `${address}#${item.index}` : address };
  };
  return { ...code, description: { ...code.description, ui: code.description.ui.map(visit) } };
}

/** The signals of one definition: one for each output of each use that differs from the others. */
export function listSignals(bargraphs: Bargraph[], prefix: string) {
  const counts = new Map<string, number>();
  const signals = new Map<
    string,
    { use: number; output: number; meters: Record<string, string> }
  >();
  for (const { output, part, meter } of bargraphs) {
    const use = (counts.get(`${output} ${part}`) ?? 0) + 1;
    counts.set(`${output} ${part}`, use);
    const meters = { ...signals.get(`${use} ${output}`)?.meters, [part]: meter };
    signals.set(`${use} ${output}`, { use, output, meters });
  }
  const all = [...signals.values()].sort((a, b) => a.use - b.use || a.output - b.output);
  const [uses, hasOutputs] = [all.at(-1)?.use ?? 0, all.some(({ output }) => output > 0)];
  const labelled = all.map(({ use, output, meters }) => ({
    label: [prefix, uses > 1 && `use ${use}`, hasOutputs && `output ${output + 1}`]
      .filter(Boolean)
      .join(', '),
    meters,
  }));
  return { uses, hasOutputs, signals: labelled };
}
