// Finds the probes' meters, and the patch's own, among the widgets of a compiled program.
import { metadataValues } from '../../player/metadata';
import type { DspCode, Program, UiItem, UiWidget } from '../../player/program';

/** One signal of a probe. */
export interface ProbeSignal {
  /** Tells it from the probe's other signals. */
  label: string;
  /** The paths of its meters in the probed program: `value`, or `low`, `high` and `nonFinite`. */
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

/**
 * Gives each bargraph an address of its own, and each control the one that it has in the plain
 * code: a tap outside a patch's only group makes the compiler put another group round both.
 */
export function readdress(code: DspCode, plain: DspCode): DspCode {
  const isWrapped = code.description.ui[0]?.label !== plain.description.ui[0]?.label;
  const isTap = ({ meta }: UiWidget) => metadataValues(meta, 'famulus_tap').length > 0;
  let count = 0;
  const visit = (item: UiItem): UiItem => {
    if ('items' in item) return { ...item, items: item.items.map(visit) };
    const inner = item.address.replace(/^\/[^/]*/, '');
    const address = isWrapped && !isTap(item) ? inner : item.address;
    return { ...item, address: isBargraph(item) ? `${address}#${count++}` : address };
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
