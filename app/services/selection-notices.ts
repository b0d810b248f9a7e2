// Assistants share one selection. A call that relies on it is told when another has changed it.

import { LRUCache } from 'lru-cache';
import { Failure } from '../../shared/contract/errors';
import { tools } from '../../shared/contract/tools';
import { isSameActor, type Actor } from '../../shared/contract/tools/fields';
import { actsOnPatch, type Tool } from '../../shared/contract/tools/tool';
import {
  activePatch,
  activeSession,
  findVersionByText,
  type SessionQuery,
} from '../workspace/sessions';
import type { Store } from '../workspace/store';
import type { Call } from './call';

const clientKey = ({ name, session = '' }: Actor) => `${session} ${name}`;

/** An actor as a message to the `reader` names them. */
export function nameOther(actor: Actor, reader: Actor): string {
  if (actor.kind === 'person') return 'The person';
  return actor.name === reader.name ? `Another session of ${actor.name}` : actor.name;
}

/** Keeps track of who last changed the selection, and of which clients know of that change. */
export class SelectionNotices {
  /** A new object for each change. */
  #change: { actor: Actor; filename: string | null } | null = null;
  readonly #known = new LRUCache<string, { change: object | null }>({ max: 1000 });

  constructor(private readonly store: Store) {
    let before = store.get();
    store.subscribe((state) => {
      const [{ selectedBy, workspace }, old] = [state, before];
      before = state;
      if (!selectedBy || selectedBy === old.selectedBy) return;
      const { actor } = selectedBy;
      const [was, is] = [activeSession(old.workspace), activeSession(workspace)];
      // The person's commit in a file that an assistant selected must not hide that change.
      const isOtherText = actor.kind === 'assistant' && was?.sha1 !== is?.sha1;
      if (was?.filename !== is?.filename || isOtherText) {
        this.#change = { actor, filename: is?.filename ?? null };
      }
      this.#markKnown(actor);
    });
  }

  /**
   * Runs a tool's handler. If the tool acts on a patch, its reply names the file; and if the call
   * left that choice to the selection, its reply or its failure tells of another's change to that.
   */
  async around(
    tool: Tool,
    args: Record<string, unknown>,
    call: Call,
    handle: (call: Call) => object | Promise<object>,
  ): Promise<object> {
    const { actor } = call;
    const pendingBefore = this.#pending(actor);
    if (!actsOnPatch(tool) || (tool.patchOnlyWith && !args[tool.patchOnlyWith])) {
      if (tool === tools.get_state || tool === tools.get_session) this.#markKnown(actor);
      return handle(call);
    }

    const { filename, sha1 } = args as SessionQuery;
    const { workspace } = this.store;
    const meant = sha1 === undefined ? activePatch(workspace) : findVersionByText(workspace, sha1);
    const tiedCall = { ...call, filename };
    const takeWarning = () => {
      if (filename !== undefined || sha1 !== undefined) return undefined;
      const warning = pendingBefore ?? this.#pending(actor);
      this.#markKnown(actor);
      return warning;
    };
    try {
      const reply: { filename?: string; warnings?: string[] } = await handle(tiedCall);
      const [name, warning] = [
        reply.filename ?? tiedCall.filename ?? meant?.filename,
        takeWarning(),
      ];
      return {
        ...(name !== undefined && { filename: name }),
        ...reply,
        ...(warning && { warnings: [warning, ...(reply.warnings ?? [])] }),
      };
    } catch (thrown) {
      const [{ code, message, hint }, warning] = [Failure.from(thrown), takeWarning()];
      throw warning ? new Failure(code, message, `${warning} ${hint}`) : thrown;
    }
  }

  /** Notes that a client has been told what is selected. */
  #markKnown(client: Actor): void {
    this.#known.set(clientKey(client), { change: this.#change });
  }

  /** The warning for a client that does not know of another assistant's change yet, if there is one. */
  #pending(client: Actor): string | undefined {
    const [change, known] = [this.#change, this.#known.get(clientKey(client))];
    if (!known) this.#markKnown(client);
    if (!known || !change || known.change === change || client.kind === 'person') return undefined;
    if (change.actor.kind === 'person' || isSameActor(change.actor, client)) return undefined;
    return `${nameOther(change.actor, client)} has changed the selection since your last call, to ${change.filename ?? 'nothing'}. Give filename to stay with your own patch.`;
  }
}
