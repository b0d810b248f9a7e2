import { For, type JSX } from 'solid-js';
import { Button } from './Button';
import { Dialog, openDialog } from './Dialog';

interface Question<Choice extends string> {
  title: string;
  body: () => JSX.Element;
  /** The buttons after Cancel. The last is the primary one. */
  choices: readonly Choice[];
}

/** Asks the person a question, and gives their choice; null if they cancel. */
export async function ask<const Choice extends string>({
  title,
  body,
  choices,
}: Question<Choice>): Promise<Choice | null> {
  let chosen: Choice | null = null;
  await openDialog((close) => (
    <Dialog title={title} onClose={close}>
      {body()}
      <div class="dialog-buttons">
        <Button autofocus onClick={close}>
          Cancel
        </Button>
        <For each={choices}>
          {(choice) => (
            <Button
              primary={choice === choices.at(-1)}
              onClick={() => {
                chosen = choice;
                close();
              }}
            >
              {choice}
            </Button>
          )}
        </For>
      </div>
    </Dialog>
  ));
  return chosen;
}
