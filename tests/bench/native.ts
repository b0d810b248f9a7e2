import { execFileSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const hasNativeFaust = ['faust', 'g++'].every(
  (program) => spawnSync(program, ['--version']).status === 0,
);

/** Renders 10 s in blocks of 128 with every button held, and prints the milliseconds it took. */
const architecture = (voices: number, withSetUp: boolean) => `
#include <chrono>
#include <cstdio>
#include <vector>
#include <faust/dsp/dsp.h>
#include <faust/gui/DecoratorUI.h>
#include <faust/gui/meta.h>
<<includeIntrinsic>>
<<includeclass>>
struct Press : GenericUI {
  void addButton(const char*, FAUSTFLOAT* zone) override { *zone = 1; }
};
int main() {
  const int frames = 480000;
  auto started = std::chrono::steady_clock::now();
  std::vector<mydsp> voices(${Math.max(1, voices)});
  std::vector<float> mix(2 * frames);
  float left[128], right[128], *block[] = {left, right};
  Press press;
  for (auto& voice : voices) { voice.init(48000); voice.buildUserInterface(&press); }
  if (!${withSetUp}) started = std::chrono::steady_clock::now();
  for (int at = 0; at < frames; at += 128)
    for (auto& voice : voices) {
      voice.compute(128, nullptr, block);
      for (int channel = 0; channel < voice.getNumOutputs(); channel++)
        for (int i = 0; i < 128; i++) mix[channel * frames + at + i] += block[channel][i];
    }
  std::printf("%f", std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - started).count());
  return mix[frames - 1] == 0;
}`;

/** Builds a patch with the system's `faust` and `g++`. The result runs it, and gives its time. */
export function buildNative(
  folder: string,
  code: string,
  voices: number,
  { withSetUp = true, flags = ['-O3'] } = {},
): () => number {
  const [source, wrapper, cpp, program] = ['a.dsp', 'main.cpp', 'a.cpp', 'a.out'].map((name) =>
    join(folder, name),
  );
  writeFileSync(source, code);
  writeFileSync(wrapper, architecture(voices, withSetUp));
  execFileSync('faust', ['-ftz', '2', '-a', wrapper, '-o', cpp, source]);
  execFileSync('g++', [...flags, '-o', program, cpp]);
  return () => Number(execFileSync(program));
}
