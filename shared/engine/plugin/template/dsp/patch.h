// A Faust patch as plain C99, with its voices, its effect, its MIDI bindings and its sounds.
// Compile patch.c with it and link the maths library; example.c shows its use.
//
// Only patch_create and patch_destroy allocate, and nothing takes a lock. Instances share no state.
// One instance takes one call at a time. A call between two patch_process calls takes effect on the
// next frame, and how time is cut into calls changes no sample.
#ifndef PATCH_H
#define PATCH_H

#include <stdbool.h>
#include <stdint.h>

// To link several patches, give each its own names: -DPATCH_PREFIX=bell makes bell_create, and so
// on.
#ifdef PATCH_PREFIX
#define PATCH_PASTE(prefix, name) prefix##_##name
#define PATCH_NAME(prefix, name) PATCH_PASTE(prefix, name)
#define patch_info PATCH_NAME(PATCH_PREFIX, info)
#define patch_find PATCH_NAME(PATCH_PREFIX, find)
#define patch_create PATCH_NAME(PATCH_PREFIX, create)
#define patch_destroy PATCH_NAME(PATCH_PREFIX, destroy)
#define patch_reset PATCH_NAME(PATCH_PREFIX, reset)
#define patch_set PATCH_NAME(PATCH_PREFIX, set)
#define patch_get PATCH_NAME(PATCH_PREFIX, get)
#define patch_meter PATCH_NAME(PATCH_PREFIX, meter)
#define patch_note_on PATCH_NAME(PATCH_PREFIX, note_on)
#define patch_note_off PATCH_NAME(PATCH_PREFIX, note_off)
#define patch_midi PATCH_NAME(PATCH_PREFIX, midi)
#define patch_process PATCH_NAME(PATCH_PREFIX, process)
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Patch Patch;

// A slider, a button or a bargraph. Its texts are UTF-8.
typedef struct {
  const char* path;
  const char* label;
  const char* unit;
  double initial, min, max, step;
} PatchControl;

typedef struct {
  const char* name;
  // One for each control.
  const double* values;
} PatchPreset;

typedef struct {
  const char* name;
  int inputs, outputs;
  // 0 is a single instance that always runs.
  int voices;
  // The output is late by the sum of these.
  double latency_frames, latency_seconds;
  int control_count, meter_count, preset_count;
  const PatchControl* controls;
  const PatchControl* meters;
  // The first holds the initial values.
  const PatchPreset* presets;
} PatchInfo;

const PatchInfo* patch_info(void);

// The index of the control with this path, or else of the first whose label it is; -1 if none.
int patch_find(const char* name);

// NULL if there is no memory for it, or if the patch cannot start at this rate.
Patch* patch_create(double sample_rate);
void patch_destroy(Patch* patch);

// Ends all notes and tails. The controls keep their values.
void patch_reset(Patch* patch);

// A value is held to its control's range. An index that names nothing is ignored, and reads as 0.
void patch_set(Patch* patch, int control, double value);
double patch_get(const Patch* patch, int control);

// With voices, a meter shows the newest note's value.
double patch_meter(const Patch* patch, int meter);

// A note is from 0 to 127, and a velocity from 0 to 1.
void patch_note_on(Patch* patch, int note, double velocity);
void patch_note_off(Patch* patch, int note);

// Takes one whole MIDI message.
void patch_midi(Patch* patch, const uint8_t* bytes, int size);

// Reads an array of samples for each input, and writes one for each output; they may be the same
// arrays. `inputs` may be NULL for silence. After a division of integers by zero, an index out of
// bounds, or a NaN or an infinity in the input or the output, it returns false, resets the patch
// and is silent for a tenth of a second.
bool patch_process(Patch* patch, const float* const* inputs, float* const* outputs, int frames);

#ifdef __cplusplus
}
#endif
#endif
