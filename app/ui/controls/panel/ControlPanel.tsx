import { createMemo, createSignal, createUniqueId, Index, Show } from 'solid-js';
import { Dynamic } from 'solid-js/web';
import { sayList } from '../../../../shared/contract/wording';
import { listControls, type DescribedProgram } from '../../../../shared/engine/player/controls';
import { Menu, Radios } from './Choices';
import { indexAfterKey } from './gestures';
import {
  chooseWidget,
  countLongestRow,
  isGroup,
  isOffered,
  isPlayedByNotes,
  isUpright,
  labelOf,
  layOutPanel,
  needsVoices,
  type Group,
  type Item,
} from './layout';
import { Meter } from './Meter';
import { Slider } from './Slider';
import type { ControlSurface, WidgetProps } from './surface';
import { Button, Checkbox } from './Switches';
import { NumberEntry } from './ValueField';
import './panel.css';
import './widgets.css';

const widgets = {
  button: Button,
  checkbox: Checkbox,
  meter: Meter,
  menu: Menu,
  radio: Radios,
  number: NumberEntry,
  slider: Slider,
};

/** With no more than this, the knobs grow where there is room. */
const fewControls = 12;

interface GroupProps {
  group: Group;
  surface: ControlSurface;
}

function Widget(props: WidgetProps) {
  return (
    <div
      class={isUpright(props.control) ? 'ctl ctl-upright' : 'ctl ctl-lying'}
      data-widget={chooseWidget(props.control)}
      title={props.control.tooltip || labelOf(props.control)}
    >
      <Dynamic component={widgets[chooseWidget(props.control)]} {...props} />
    </div>
  );
}

function ItemView(props: { item: Item; surface: ControlSurface }) {
  return (
    <>
      <Show when={isGroup(props.item) && props.item}>
        {(group) => <GroupView group={group()} surface={props.surface} />}
      </Show>
      <Show when={!isGroup(props.item) && props.item}>
        {(control) => <Widget control={control()} surface={props.surface} />}
      </Show>
    </>
  );
}

function Tabs(props: GroupProps) {
  const id = createUniqueId();
  const [wanted, setWanted] = createSignal(0);
  const open = () => Math.min(wanted(), props.group.items.length - 1);
  const page = () => {
    const item = props.group.items[open()];
    return item && isGroup(item) ? { ...item, label: '' } : item;
  };

  function onKeyDown(event: KeyboardEvent & { currentTarget: Element }) {
    const next = indexAfterKey(event.key, open(), props.group.items.length);
    if (next === null) return;
    event.preventDefault();
    setWanted(next);
    event.currentTarget.parentElement?.querySelectorAll('button')[next]?.focus();
  }

  return (
    <>
      <div class="ctl-tabs" role="tablist" aria-label={props.group.label || 'Pages of controls'}>
        <Index each={props.group.items}>
          {(item, index) => (
            <button
              type="button"
              role="tab"
              id={`${id}-${index}`}
              aria-selected={index === open()}
              tabindex={index === open() ? 0 : -1}
              onClick={() => setWanted(index)}
              onKeyDown={onKeyDown}
            >
              {labelOf(item()) || index + 1}
            </button>
          )}
        </Index>
      </div>
      <div role="tabpanel" aria-labelledby={`${id}-${open()}`}>
        <Show when={page()}>{(item) => <ItemView item={item()} surface={props.surface} />}</Show>
      </div>
    </>
  );
}

function GroupView(props: GroupProps) {
  const holdsWidgets = () =>
    props.group.type === 'tgroup' ||
    props.group.items.some((item) => !isGroup(item) || (!item.label && !item.items.some(isGroup)));
  return (
    <div
      class="ctl-group"
      data-card={holdsWidgets()}
      data-named={props.group.label !== ''}
      role={props.group.label ? 'group' : undefined}
      aria-label={props.group.label || undefined}
    >
      <Show when={props.group.label}>
        <div class="ctl-title" title={props.group.tooltip} aria-hidden="true">
          {props.group.label}
        </div>
      </Show>
      <Show when={props.group.type !== 'tgroup'} fallback={<Tabs {...props} />}>
        <div class={props.group.type === 'hgroup' ? 'ctl-row' : 'ctl-column'}>
          <Index each={props.group.items}>
            {(item) => <ItemView item={item()} surface={props.surface} />}
          </Index>
        </div>
      </Show>
    </div>
  );
}

/** A patch's widgets. A new version reuses those in place, so focus and open tabs survive it. */
export function ControlPanel(props: {
  program: DescribedProgram;
  voices: number;
  surface: ControlSurface;
}) {
  const roots = createMemo(() => layOutPanel(props.program, props.voices));
  const note = createMemo(() => {
    const controls = listControls(props.program).filter(({ hidden }) => !hidden);
    const say = (test: typeof needsVoices, sentence: (labels: string) => string) => {
      const labels = new Set(controls.filter((one) => test(one, props.voices)).map(labelOf));
      return labels.size > 0 ? [sentence(sayList([...labels], 6))] : [];
    };
    const sentences = [
      ...say(isPlayedByNotes, (labels) => `Each note sets its own ${labels}.`),
      ...say(
        needsVoices,
        (labels) =>
          `Mono leaves out the effect, with ${labels}. Choose 1 or more voices to hear it.`,
      ),
      ...say(
        ({ sensor }) => sensor,
        (labels) => `Motion sensors are not read, so only you move ${labels}.`,
      ),
    ];
    return sentences.join(' ') || (roots().length === 0 && 'This patch has no controls.');
  });
  const hasFew = () =>
    listControls(props.program).filter((one) => isOffered(one, props.voices)).length <= fewControls;
  return (
    <div class="ctl-panel" data-few={hasFew()} style={{ '--row': countLongestRow(roots()) || 1 }}>
      <Index each={roots()}>{(root) => <GroupView group={root()} surface={props.surface} />}</Index>
      <Show when={note()}>
        <p class="ctl-note">{note()}</p>
      </Show>
    </div>
  );
}
