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

/** A picture with the places of its labels, and the height of the usual one. */
export interface Labelled extends Size {
  labels: Point[];
  fontSize: number;
}

/** Text under the first height, in pixels, is hard to read; such a picture opens at the second. */
const [leastFontPx, openingFontPx] = [9, 11];
/** Only so many places are tried, for a picture with thousands of labels. */
const mostPlaces = 200;

/**
 * How a picture opens: fitted if it can be read so. Otherwise it is shown larger, from the first
 * place, going right and down, that has nearly as many labels as the fullest.
 */
export function opening(picture: Labelled, frame: Size, largest: number): Camera {
  const fit = fitted(picture, frame, largest);
  if (fit.scale * picture.fontSize >= leastFontPx) return fit;
  const scale = openingFontPx / picture.fontSize;
  const place = (at: number, side: keyof Size) => {
    const spare = frame[side] - picture[side] * scale;
    return spare > 0
      ? spare / 2
      : Math.max(spare - margin, Math.min(margin, frame[side] / 2 - at * scale));
  };
  const step = Math.ceil(picture.labels.length / mostPlaces);
  const cameras = picture.labels
    .toSorted((a, b) => a.x + a.y - b.x - b.y)
    .filter((_, at) => at % step === 0)
    .map(({ x, y }) => ({ x: place(x, 'width'), y: place(y, 'height'), scale }));
  const isWithin = (at: number, side: keyof Size) => at >= 0 && at <= frame[side];
  const counts = cameras.map(
    (camera) =>
      picture.labels.filter(
        ({ x, y }) =>
          isWithin(camera.x + x * scale, 'width') && isWithin(camera.y + y * scale, 'height'),
      ).length,
  );
  const most = Math.max(...counts);
  return cameras[counts.findIndex((count) => count >= 0.8 * most)] ?? fit;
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
