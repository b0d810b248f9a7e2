// Many voices, mixed. Blocks never cross a multiple of BLOCK_FRAMES, and voices fall asleep only
// there, so the samples do not depend on how the caller cuts time.
#ifndef PLAYER_VOICES_H
#define PLAYER_VOICES_H

#include "notes.h"

// A released voice stops costing time once it has stayed under −120 dB for this long.
static const double silence = 1e-6, quiet_seconds = 2;

// After this much silence a voice takes a new note without being cleared.
static const double rest_seconds = 0.02;

static const double fade_seconds = 0.008;

// The note of the voice that the gate control itself plays.
enum { MANUAL_NOTE = -1 };

// Runs a voice ahead and keeps its output, fading to nothing, so that the new note starts on time.
static void capture_fade(Patch* p, u8* state) {
  const double pi = 3.141592653589793;
  const int length = p->fade_frames;
  const s64 position = p->playing.position;
  // The input to come is not known yet. Holding its last sample makes no step.
  for (int channel = 0; channel < INPUTS; channel++) {
    real* samples = channel_of(p->voice_in, channel);
    const real last = samples[p->playing.last_frames - 1];
    for (int i = 0; i < BLOCK_FRAMES; i++) samples[i] = last;
  }
  for (int done = 0; done < length; done += BLOCK_FRAMES) {
    const int frames = length - done < BLOCK_FRAMES ? length - done : BLOCK_FRAMES;
    run_voice(p, state, frames);
    for (int i = 0; i < frames; i++) {
      const double gain = 0.5 + 0.5 * cos(pi * (done + i) / length);
      double* slot = p->fades + (position + done + i) % length;
      for (int channel = 0; channel < VOICE_OUTPUTS; channel++) {
        slot[channel * length] += gain * channel_of(p->voice_out, channel)[i];
      }
    }
  }
  p->playing.fades_end = position + length;
}

// Starts the mix of a block with the fades that are due in it.
static void drain_fades(Patch* p, int frames) {
  const s64 position = p->playing.position;
  for (int channel = 0; channel < VOICE_OUTPUTS; channel++) {
    real* mix = channel_of(p->mix, channel);
    double* ring = p->fades + channel * p->fade_frames;
    memset(mix, 0, (size_t)frames * sizeof *mix);
    for (int i = 0; i < frames && position + i < p->playing.fades_end; i++) {
      double* slot = ring + (position + i) % p->fade_frames;
      mix[i] = (real)*slot;
      *slot = 0;
    }
  }
}

static Voice* find_holding(Patch* p, int note) {
  for (Voice* voice = p->playing.voices; voice < p->playing.voices + VOICES; voice++) {
    if (voice->phase == HELD && voice->note == note) return voice;
  }
  return NULL;
}

// A sleeping voice; else the oldest that is released; else the oldest.
static Voice* take_voice(Patch* p, int note) {
  Playing* playing = &p->playing;
  Voice* voice = playing->voices;
  for (Voice* other = voice + 1; other < playing->voices + VOICES; other++) {
    const bool is_older = other->phase == voice->phase && other->serial < voice->serial;
    if (other->phase < voice->phase || is_older) voice = other;
  }
  const bool rests = (double)(playing->position - voice->sounded_until) > rest_seconds * p->rate;
  if (voice->phase == HELD || (voice->phase == RELEASED && !rests)) {
    if (voice->started_at < playing->position) capture_fade(p, voice->state);
    process_instanceClear(&p->machine, voice->state, p->io);
  }
  voice->phase = HELD;
  voice->note = note;
  voice->serial = playing->voices[playing->newest].serial + 1;
  voice->started_at = playing->position;
  playing->newest = (int)(voice - playing->voices);
  return voice;
}

static void poly_release(Patch* p, int note) {
  remove_key(&p->playing.held, note);
  Voice* voice = find_holding(p, note);
  if (!voice) return;
  voice->phase = RELEASED;
  voice->sounded_until = p->playing.position;
  set_gates(p, voice->state, 0);
}

static void poly_start(Patch* p, int note, double velocity) {
  poly_release(p, note);
  if (VOICES == 1) add_key(&p->playing.held, note, velocity);
  play_note(p, take_voice(p, note)->state, note, velocity);
}

// A value goes to every voice. A gate plays just one, since all in unison would only be louder.
static void poly_set(Patch* p, int control, double value) {
  if (wirings[control].role != ROLE_GATE) {
    for (int i = 0; i < VOICES; i++) set_in_voice(p, p->playing.voices[i].state, control, value);
  } else if (value > 0) {
    Voice* voice = find_holding(p, MANUAL_NOTE);
    if (!voice) voice = take_voice(p, MANUAL_NOTE);
    for (int i = 0; i < CONTROLS; i++) {
      const Role role = wirings[i].role;
      if (role != NO_ROLE && role != ROLE_GATE)
        write_value(voice->state, &wirings[i], p->values[i]);
    }
    set_in_voice(p, voice->state, control, value);
  } else {
    poly_release(p, MANUAL_NOTE);
  }
}

static bool is_audible(const Patch* p, int frames) {
  for (int channel = 0; channel < VOICE_OUTPUTS; channel++) {
    const real* samples = channel_of(p->voice_out, channel);
    for (int i = 0; i < frames; i++) {
      if (fabs(samples[i]) > silence) return true;
    }
  }
  return false;
}

static void add_block(real* restrict to, const real* restrict from, int frames) {
  for (int i = 0; i < frames; i++) to[i] += from[i];
}

static int poly_compute(Patch* p, int frames) {
  Playing* playing = &p->playing;
  // A single voice returns to a key that is still down, once all of this frame's events are in.
  const int last = playing->held.count - 1;
  if (last >= 0 && playing->voices[playing->newest].phase != HELD) {
    poly_start(p, playing->held.keys[last].note, playing->held.keys[last].velocity);
  }
  // An echo may still be on its way for as many frames as the state has room for.
  const double quiet_frames = fmax(quiet_seconds * p->rate, (double)VOICE_BYTES / sizeof(real));
  const s64 block_end = playing->position + BLOCK_FRAMES - playing->position % BLOCK_FRAMES;
  const bool ends_block = playing->position + frames == block_end;
  drain_fades(p, frames);
  playing->last_frames = frames;
  for (Voice* voice = playing->voices; voice < playing->voices + VOICES; voice++) {
    if (voice->phase == ASLEEP) continue;
    run_voice(p, voice->state, frames);
    for (int channel = 0; channel < VOICE_OUTPUTS; channel++) {
      add_block(channel_of(p->mix, channel), channel_of(p->voice_out, channel), frames);
    }
    if (voice->phase == HELD) continue;
    if (is_audible(p, frames)) {
      voice->sounded_until = block_end;
    } else if (ends_block && (double)(block_end - voice->sounded_until) > quiet_frames) {
      voice->phase = ASLEEP;
    }
  }
  return frames;
}

#endif
