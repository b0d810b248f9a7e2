// The shapes of the tables in generated/description.h.
#ifndef PLAYER_TYPES_H
#define PLAYER_TYPES_H

#include "wasm.h"

// What a note gives a control.
typedef enum { NO_ROLE, ROLE_FREQ, ROLE_KEY, ROLE_GAIN, ROLE_VELOCITY, ROLE_GATE } Role;

// Where a control's value lies, and how notes and MIDI move it.
typedef struct {
  bool in_effect;
  u32 offset;
  // The value that the code gives it.
  double declared;
  Role role;
  bool is_switch;
  // Whether the patch adds it to its gate, as a sustain pedal.
  bool is_pedal;
  // The log of the ratio between the coarse end of its travel and the fine end.
  double curvature;
  int option_count;
  const double* options;
} Wiring;

typedef enum {
  MIDI_CTRL,
  MIDI_KEY,
  MIDI_KEYON,
  MIDI_KEYOFF,
  MIDI_KEYPRESS,
  MIDI_PGM,
  MIDI_CHANPRESS,
  MIDI_PITCHWHEEL,
  MIDI_START,
  MIDI_STOP,
  MIDI_CLOCK
} Message;

enum { NO_NUMBER = -1, ANY_CHANNEL = 0 };

// A control's [midi:…].
typedef struct {
  int control;
  Message message;
  int number, channel;
} Binding;

// A sound at its own rate: 32-bit floats, one channel after another, in lines of base64.
typedef struct {
  u32 rate, channels, frames;
  const char* const* lines;
} Sound;

// A soundfile primitive: where its pointer lies, and the sounds that are its parts.
typedef struct {
  bool in_effect;
  u32 offset;
  // The first soundfile with the same parts, whose samples it shares.
  u32 same_as;
  int part_count;
  const int* parts;
} Soundfile;

#endif
