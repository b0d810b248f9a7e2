import { Cell } from '../../shared/contract/cell';
import type { Disk, FolderName } from './disk';

/** Sets aside what cannot be read, and keeps the sentences that tell the person so. */
export class DamageLog {
  readonly notices = new Cell<readonly string[]>([]);

  constructor(private readonly disk: Disk) {}

  report(notice: string): void {
    if (!this.notices.get().includes(notice)) this.notices.set([...this.notices.get(), notice]);
  }

  /** Moves a file to `damaged/`. On a full disk it stays where it is. */
  async setAside(folder: FolderName, name: string): Promise<void> {
    const bytes = await this.disk[folder].read(name);
    try {
      if (bytes?.length) await this.disk.damaged.write(`${Date.now()}-${folder}-${name}`, bytes);
    } catch {
      return;
    }
    await this.disk[folder].remove(name);
  }
}
