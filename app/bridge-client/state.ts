import type { McpSettings, TabKind } from '../../shared/contract/protocol';

/** How this tab stands with the bridge. */
export type BridgeStatus =
  | 'connected'
  | 'connecting'
  /** The bridge does not answer; the client keeps trying. */
  | 'offline'
  /** The page is not served by a bridge and names none, or the person declined. */
  | 'standalone'
  /** `consent` awaits the person's answer. */
  | 'asking'
  /** The bridge wants a token that this page does not have. */
  | 'locked'
  /** The browser or the bridge keeps a hosted copy from connecting; `detail` says which. */
  | 'blocked'
  /** Another tab is the active one, until it leaves. */
  | 'displaced'
  /** The app and the bridge have different contracts, so one of them must be updated. */
  | 'mismatch';

/** What the studio shows of the bridge. */
export interface BridgeState {
  status: BridgeStatus;
  /** The status in a sentence for the person, with what to do about it. */
  detail: string;
  kind: TabKind;
  /** The bridge that `?mcp=` or the person named. Null where the page looks to its own server. */
  named: URL | null;
  /** The connected MCP clients, by their own names. A name may come twice. */
  clients: string[];
  /** False only under the bridge's `--no-auto-render`. */
  autoRender: boolean;
  /** Null until a bridge has told them. */
  settings: McpSettings | null;
  /** A bridge on another machine could read and change all the work, so the person is asked. */
  consent: { address: string; answer: (allowed: boolean) => void } | null;
  /** While displaced by a tab of another browser or profile: makes this the active tab again. */
  reclaim: (() => void) | null;
}

/** The usual `detail` of each status. */
export const statusDetails: Record<BridgeStatus, string> = {
  connected: 'Assistants can work in this tab.',
  connecting: 'Looking for the bridge…',
  offline: 'The bridge is not running. Start `famulus`, or an assistant that uses it.',
  standalone: 'There is no bridge here. Run `famulus` to let an assistant in.',
  asking: 'This link asks to connect to a bridge on another machine.',
  locked: 'The bridge wants a token. Open the address that it printed.',
  blocked: 'A page on https can reach another machine only at a wss:// address.',
  displaced: 'Assistants now work in another tab, until that one closes.',
  mismatch:
    'This app and the bridge are different versions. Reload to update the app; if this stays, update the bridge.',
};
