import type { Locator, Page } from '@playwright/test';

/** Every widget, style and group that Faust has. */
export const everyWidget = `import("stdfaust.lib");
tone(x) = hgroup("[1]Top", hgroup("[1]Tone", x));
mixer(x) = hgroup("[1]Top", hgroup("[2]Mixer", x));
motion(x) = vgroup("[2]Motion", x);
page(x) = tgroup("[3]Pages", x);
cutoff = tone(hslider("[1]Cutoff[style:knob][unit:Hz][scale:log][tooltip:Where it closes]", 800, 20, 20000, 1));
pan = tone(hslider("[2]Pan[style:knob]", 0, -1, 1, 0.01));
drive = tone(nentry("[3]Drive[style:knob][unit:dB]", 3, 0, 24, 0.1));
level = mixer(vslider("[1]Level", 0.5, 0, 1, 0.01));
depth = motion(hslider("[1]Depth[midi:ctrl 7]", 0.25, 0, 1, 0.001));
time = motion(hslider("[2]Time[scale:log][unit:ms]", 10, 0, 1000, 0.01));
curve = motion(hslider("[3]Curve[scale:exp]", 500, 1, 1000, 0.01));
ratio = motion(nentry("[4]Ratio[style:menu{'Half':0.5;'Fifth':1.4983;'Far':17}]", 0.5, 0, 20, 1));
count = page(vgroup("[1]Play", nentry("[1]Count", 4, 1, 8, 1)));
bypass = page(vgroup("[1]Play", checkbox("[2]Bypass")));
hit = page(vgroup("[1]Play", button("[3]Hit")));
wave = page(vgroup("[2]Wave", nentry("Shape[style:radio{'Sine':0;'Triangle':1;'Sawtooth up':2.5;'Sawtooth down':4;'Narrow pulse':9}]", 0, 0, 9, 1)));
secret = hslider("Secret[hidden:1]", 0, 0, 1, 1);
shown = (level : ba.linear2db : mixer(vbargraph("[2]Out[unit:dB]", -60, 6)))
  + (hit : page(vgroup("[1]Play", hbargraph("[4]Lamp[style:led]", 0, 1))))
  + (depth * 2 : motion(hbargraph("[5]Twice", 0, 2)))
  + (count : page(vgroup("[1]Play", hbargraph("[5]Counted[style:numerical]", 0, 8))));
all = cutoff + pan + drive + time + curve + ratio + bypass + wave + secret + shown;
process = attach(os.sawtooth(110) * level * 0.3, all) <: _, _;
`;

/** A point of an element, by shares of its width and height. */
export async function pointOf(element: Locator, x = 0.5, y = 0.5): Promise<[number, number]> {
  await element.scrollIntoViewIfNeeded();
  const box = (await element.boundingBox())!;
  return [box.x + x * box.width, box.y + y * box.height];
}

export async function drag(page: Page, from: [number, number], to: [number, number]) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 6 });
  await page.mouse.up();
}
