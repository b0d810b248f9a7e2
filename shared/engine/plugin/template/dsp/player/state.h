// All that one instance holds.
#ifndef PLAYER_STATE_H
#define PLAYER_STATE_H

#include "../generated/description.h"
#include "../patch.h"

enum {
  // The most frames that are computed at once.
  BLOCK_FRAMES = 128,
  INSTANCES = VOICES > 0 ? VOICES : 1,
  NOTES = 128,
};

// Notes with their velocities, oldest first.
typedef struct {
  int count;
  struct {
    int note;
    double velocity;
  } keys[NOTES];
} KeyList;

// In the order in which a new note takes them.
typedef enum { ASLEEP, RELEASED, HELD } Phase;

typedef struct {
  u8* state;
  Phase phase;
  int note;
  // Counts up with each note, so that the lowest is the oldest.
  s64 serial;
  s64 started_at, sounded_until;
} Voice;

// A block for each channel, in the memory that the translated code can reach.
typedef struct {
  real* samples;
  // The address of the array of pointers that Faust reads.
  u32 pointers;
} Buffers;

// What a reset sets to zero.
typedef struct {
  s64 position;
  Voice voices[INSTANCES];
  int newest;
  int last_frames;
  s64 fades_end;
  // With one voice or none: the notes that it can return to.
  KeyList held;
  // With no voices: whether the gate was open in the last frame, and whether it has closed since.
  bool was_open, has_closed;
  KeyList down, sustained;
  bool pedal, clock_is_high;
} Playing;

struct Patch {
  Machine machine;
  double rate;
  double values[CONTROLS + 1];
  Playing playing;
  // The frames of silence that are left after a fault.
  s64 muted_frames;

  // The state of each voice and of the effect; then one of each as it was when new.
  u8* states;
  u8 *effect, *fresh_voice, *fresh_effect;

  // The buffers and the sounds.
  u8* io;
  u32 io_used;
  Buffers voice_in, voice_out, mix, effect_in, effect_out;

  // For each channel, a ring of the frames to come from stolen voices, indexed by position.
  double* fades;
  int fade_frames;
};

static real* channel_of(Buffers buffers, int channel) {
  return buffers.samples + channel * BLOCK_FRAMES;
}

static double read_value(const u8* state, const Wiring* wiring) {
  real value;
  memcpy(&value, state + wiring->offset, sizeof value);
  return value;
}

static void write_value(u8* state, const Wiring* wiring, double value) {
  const real rounded = (real)value;
  memcpy(state + wiring->offset, &rounded, sizeof rounded);
}

static double within(double value, double min, double max) {
  return value < min ? min : value > max ? max : value;
}

// The address of this many bytes of `io`, all zero.
static u32 take_io(Patch* p, u64 bytes) {
  const u32 address = p->io_used;
  p->io_used += (u32)((bytes + 15) / 16 * 16);
  return address;
}

// Gives the place that the note had, or -1.
static int remove_key(KeyList* list, int note) {
  for (int at = 0; at < list->count; at++) {
    if (list->keys[at].note != note) continue;
    list->count--;
    for (int i = at; i < list->count; i++) list->keys[i] = list->keys[i + 1];
    return at;
  }
  return -1;
}

static void add_key(KeyList* list, int note, double velocity) {
  remove_key(list, note);
  list->keys[list->count].note = note;
  list->keys[list->count++].velocity = velocity;
}

#endif
