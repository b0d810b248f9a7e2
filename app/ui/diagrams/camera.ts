export interface Size {
  width: number;
  height: number;
}
export interface Point {
  x: number;
  y: number;
}

/** Where a picture's corner lies in its frame, and how many pixels one of its units takes. */
export interface Camera extends Point {
  scale: number;
}

const margin = 12;
const largestScale = 12;
/** So much of the picture always stays in the frame. */
const leastShown = 48;

/** All of the picture in the middle of the frame, but no larger than `largest`. */
export function fitted(picture: Size, frame: Size, largest: number): Camera {
  const room = (side: keyof Size) => Math.max(1, frame[side] - 2 * margin) / picture[side];
  const scale = Math.min(largest, room('width'), room('height'));
  return {
    x: (frame.width - picture.width * scale) / 2,
    y: (frame.height - picture.height * scale) / 2,
    scale,
  };
}

/** Zooms so that what lies under `about` stays there. */
export function zoomed(camera: Camera, factor: number, about: Point, farthest: number): Camera {
  const scale = Math.max(farthest, Math.min(largestScale, camera.scale * factor));
  const grown = scale / camera.scale;
  return {
    x: about.x - (about.x - camera.x) * grown,
    y: about.y - (about.y - camera.y) * grown,
    scale,
  };
}

/** Moves the picture, but never wholly out of its frame. */
export function panned({ x, y, scale }: Camera, by: Point, picture: Size, frame: Size): Camera {
  const within = (at: number, side: keyof Size) =>
    Math.max(leastShown - picture[side] * scale, Math.min(frame[side] - leastShown, at));
  return { x: within(x + by.x, 'width'), y: within(y + by.y, 'height'), scale };
}
