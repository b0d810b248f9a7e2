// The controls that notes set, and how notes play a patch that has no voices.
#ifndef PLAYER_NOTES_H
#define PLAYER_NOTES_H

#include "../generated/code.h"
#include "state.h"

static void run_voice(Patch* p, u8* state, int frames) {
  process_compute(&p->machine, state, p->io, (u32)frames, p->voice_in.pointers,
                  p->voice_out.pointers);
}

static bool is_gate_open(const u8* state) {
  for (int i = 0; i < CONTROLS; i++) {
    if (wirings[i].role == ROLE_GATE && read_value(state, &wirings[i]) > 0) return true;
  }
  return false;
}

// A pedal rises only in a voice whose gate is open, or it would start notes that have ended.
static void set_in_voice(Patch* p, u8* state, int control, double value) {
  const Wiring* wiring = &wirings[control];
  if (wiring->is_pedal) {
    if (!is_gate_open(state) && value > read_value(state, wiring)) return;
  } else if (wiring->role == ROLE_GATE && value > 0) {
    for (int i = 0; i < CONTROLS; i++) {
      if (wirings[i].is_pedal) write_value(state, &wirings[i], p->values[i]);
    }
  }
  write_value(state, wiring, value);
}

static void set_gates(Patch* p, u8* state, double value) {
  for (int i = 0; i < CONTROLS; i++) {
    if (wirings[i].role == ROLE_GATE) set_in_voice(p, state, i, value);
  }
}

static double note_value(Role role, int note, double velocity) {
  if (role == ROLE_FREQ) return 440 * pow(2, (note - 69) / 12.0);
  if (role == ROLE_KEY) return note;
  if (role == ROLE_GAIN) return velocity;
  return role == ROLE_VELOCITY ? floor(velocity * 127 + 0.5) : 1;
}

// The values are not clamped: a note keeps its pitch past a slider's end.
static void play_note(Patch* p, u8* state, int note, double velocity) {
  for (int i = 0; i < CONTROLS; i++) {
    const Role role = wirings[i].role;
    if (role != NO_ROLE) set_in_voice(p, state, i, note_value(role, note, velocity));
  }
}

// Of the notes that are held, the last one sounds, legato.
static void mono_release(Patch* p, int note) {
  KeyList* held = &p->playing.held;
  const int at = remove_key(held, note);
  if (at < 0) return;
  if (held->count == 0) {
    set_gates(p, p->states, 0);
    p->playing.has_closed = true;
  } else if (at == held->count) {
    play_note(p, p->states, held->keys[at - 1].note, held->keys[at - 1].velocity);
  }
}

static void mono_start(Patch* p, int note, double velocity) {
  mono_release(p, note);
  add_key(&p->playing.held, note, velocity);
  play_note(p, p->states, note, velocity);
}

// Computes at least one frame and at most this many, and says how many.
static int mono_compute(Patch* p, int frames) {
  Playing* playing = &p->playing;
  const bool is_open = playing->held.count > 0;
  // A gate that closed and opened between two frames stays closed for one, or no envelope sees it.
  const bool is_restruck = is_open && playing->was_open && playing->has_closed;
  playing->was_open = is_open && !is_restruck;
  playing->has_closed = false;
  const int count = is_restruck ? 1 : frames;
  if (is_restruck) set_gates(p, p->states, 0);
  run_voice(p, p->states, count);
  if (is_restruck) set_gates(p, p->states, 1);
  return count;
}

#endif
