// Plays the patch for two seconds, and writes its first output as raw 32-bit floats at 48 kHz.
//
//     cc -std=c99 -O2 example.c patch.c -lm -o example && ./example sound.raw
#include <stdio.h>
#include <stdlib.h>

#include "patch.h"

enum { RATE = 48000, BLOCK = 240, MOST_CHANNELS = 64 };

int main(int argc, char** argv) {
  static float samples[MOST_CHANNELS][BLOCK];
  float* channels[MOST_CHANNELS];
  for (int i = 0; i < MOST_CHANNELS; i++) channels[i] = samples[i];

  const PatchInfo* info = patch_info();
  printf("%s: %d in, %d out\n", info->name, info->inputs, info->outputs);
  for (int i = 0; i < info->control_count; i++) {
    const PatchControl* control = &info->controls[i];
    printf("  %s = %g %s\n", control->path, control->initial, control->unit);
  }

  FILE* file = fopen(argc > 1 ? argv[1] : "sound.raw", "wb");
  Patch* patch = patch_create(RATE);
  if (!file || !patch) return EXIT_FAILURE;

  // An instrument gets a note for a second, and an effect gets a click.
  patch_note_on(patch, 60, 0.8);
  for (int frame = 0; frame < 2 * RATE; frame += BLOCK) {
    if (frame == RATE) patch_note_off(patch, 60);
    for (int input = 0; input < info->inputs; input++) {
      for (int i = 0; i < BLOCK; i++) samples[input][i] = frame + i == 0 ? 1.0f : 0.0f;
    }
    patch_process(patch, (const float* const*)channels, channels, BLOCK);
    fwrite(samples[0], sizeof(float), BLOCK, file);
  }

  patch_destroy(patch);
  return fclose(file) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
