import Download from 'lucide-solid/icons/download';
import Link from 'lucide-solid/icons/link';
import Upload from 'lucide-solid/icons/upload';
import { offerActions, perform } from '../kit/actions';
import { Button } from '../kit/Button';
import { Menu } from '../kit/Menu';
import { createSharingActions } from './actions';

/** The header's Share, Import and Export. Where there is little room they are icons. */
export function SharingButtons() {
  const { share, imports, exports, all } = createSharingActions();
  offerActions(all);
  return (
    <>
      <Button
        class="foldable"
        aria-label="Share"
        aria-haspopup="dialog"
        title="Share"
        disabled={share().disabled}
        onClick={() => perform(share())}
      >
        <Link /> <span>Share</span>
      </Button>
      <Menu class="foldable" label="Import" aria-label="Import" items={imports}>
        <Upload /> <span>Import</span>
      </Menu>
      <Menu class="foldable" label="Export" aria-label="Export" items={exports()}>
        <Download /> <span>Export</span>
      </Menu>
    </>
  );
}
