import { createSignal, onMount } from 'solid-js';
import { Failure } from '../../../shared/contract/errors';
import { Button } from './Button';
import { Dialog, openDialog } from './Dialog';
import { Problem } from './Problem';

interface Question {
  title: string;
  value: string;
  /** The field's name. Default: Name. */
  label?: string;
  /** The button's word. Default: Save. */
  verb?: string;
  /** If it rejects, the dialog stays open and shows why. */
  submit: (name: string) => Promise<unknown>;
}

function NameDialog(props: Question & { onClose: () => void }) {
  const [failure, setFailure] = createSignal<Failure>();
  const [busy, setBusy] = createSignal(false);
  let input!: HTMLInputElement;
  onMount(() => input.setSelectionRange(0, input.value.replace(/\.[a-z]+$/i, '').length));

  const submit = async () => {
    if (busy()) return;
    setBusy(true);
    try {
      await props.submit(input.value.trim());
      props.onClose();
    } catch (thrown) {
      setFailure(Failure.from(thrown));
      setBusy(false);
    }
  };

  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <input
          ref={input}
          aria-label={props.label ?? 'Name'}
          value={props.value}
          required
          pattern=".*\S.*"
          autofocus
          autocomplete="off"
          spellcheck={false}
        />
        <Problem failure={failure()} />
        <div class="dialog-buttons">
          <Button onClick={() => props.onClose()}>Cancel</Button>
          <Button primary type="submit">
            {props.verb ?? 'Save'}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

/** Asks for one line of text in a dialog. Resolves once that has closed. */
export const askName = (question: Question): Promise<void> =>
  openDialog((close) => <NameDialog {...question} onClose={close} />);
