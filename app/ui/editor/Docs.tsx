import { For, Index, Show, type JSX } from 'solid-js';
import { render } from 'solid-js/web';
import type { FaustSymbol } from '../../../shared/engine/compiler/library/service';
import type { Primitive } from '../../../shared/engine/compiler/syntax/primitives';

/** The libraries' comments are Markdown, of which only code spans matter here. */
function Prose(props: { text: string }) {
  return (
    <Index each={props.text.split('`')}>
      {(part, index) => (index % 2 ? <code>{part()}</code> : <>{part()}</>)}
    </Index>
  );
}

function formatUsage({ usage, qualifiedName, signature }: FaustSymbol): string {
  return usage || qualifiedName + (signature.length > 0 ? `(${signature.join(', ')})` : '');
}

/** The usage, summary and parameters of a definition. `open` goes to it, and `probe` traces it. */
export function SymbolDocs(props: {
  symbol: FaustSymbol;
  open?: () => void;
  probe?: (() => void) | undefined;
}) {
  const place = () => `${props.symbol.source.file}, line ${props.symbol.source.line}`;
  return (
    <div class="docs">
      <pre>{formatUsage(props.symbol)}</pre>
      <Show when={props.symbol.summary}>
        <p>
          <Prose text={props.symbol.summary} />
        </p>
      </Show>
      <Show when={props.symbol.params.length > 0}>
        <dl>
          <For each={props.symbol.params}>
            {({ name, description }) => (
              <>
                <dt>{name}</dt>
                <dd>
                  <Prose text={description} />
                </dd>
              </>
            )}
          </For>
        </dl>
      </Show>
      <footer>
        <span>{place()}</span>
        <Show when={props.probe}>
          <button type="button" onClick={() => props.probe?.()}>
            Probe <kbd>F9</kbd>
          </button>
        </Show>
        <Show when={props.open}>
          <button type="button" onClick={() => props.open?.()}>
            Go to definition <kbd>F12</kbd>
          </button>
        </Show>
      </footer>
    </div>
  );
}

/** The usage and summary of a built-in word. */
export function PrimitiveDocs(props: { primitive: Primitive }) {
  return (
    <div class="docs">
      <pre>{props.primitive.usage}</pre>
      <p>{props.primitive.summary}</p>
    </div>
  );
}

/** A component in the form in which CodeMirror takes a tooltip. */
export function asTooltip(content: () => JSX.Element): { dom: HTMLElement; destroy: () => void } {
  const dom = document.createElement('div');
  return { dom, destroy: render(content, dom) };
}
