import type { Control } from '../../shared/engine/player/controls';
import { isSwitch } from '../../shared/engine/player/controls';
import { fromPosition, toPosition } from '../../shared/engine/player/scale';

/** A control on its way to a value, evenly in its own scale. A switch or a menu is there at once. */
export class Glide {
  #elapsed = 0;

  constructor(
    private readonly control: Control,
    private readonly from: number,
    private readonly to: number,
    private readonly frames: number,
  ) {}

  get arrived(): boolean {
    return (
      this.#elapsed >= this.frames || isSwitch(this.control) || 'options' in this.control.style
    );
  }

  get value(): number {
    if (this.arrived) return this.to;
    const from = toPosition(this.control, this.from);
    const to = toPosition(this.control, this.to);
    return fromPosition(this.control, from + ((to - from) * this.#elapsed) / this.frames);
  }

  advance(frames: number): void {
    this.#elapsed += frames;
  }
}
