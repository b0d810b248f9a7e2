// What notes and MIDI messages do: keys, the pedal, and the [midi:…] bindings.
#ifndef PLAYER_MIDI_H
#define PLAYER_MIDI_H

#include "voices.h"

enum {
  SUSTAIN_PEDAL = 64,
  ALL_SOUND_OFF = 120,
  RESET_CONTROLLERS = 121,
  ALL_NOTES_OFF = 123,
  WHEEL_CENTRE = 8192,
};

// The nearest value that the widget offers: one of its options, or one of its steps.
static double snap(int index, double value) {
  const PatchControl* control = &controls[index];
  const Wiring* wiring = &wirings[index];
  const double min = control->min, max = control->max, step = control->step;
  const double wanted = within(value, min, max);
  if (wiring->option_count > 0) {
    double best = wiring->options[0];
    for (int i = 1; i < wiring->option_count; i++) {
      if (fabs(wiring->options[i] - wanted) < fabs(best - wanted)) best = wiring->options[i];
    }
    return best;
  }
  if (step == 0 || wanted == max) return wanted;
  // Rounding to the digits of the range leaves a wheel at rest on exactly 0.
  const double scale = pow(10, within(12 - ceil(log10(fmax(fmax(-min, max), step))), 0, 100));
  return round((min + floor((wanted - min) / step + 0.5) * step) * scale) / scale + 0.0;
}

// A program change gives its own number; every other message, a position from 0 to 1.
static double value_for(const Binding* binding, double amount) {
  const PatchControl* control = &controls[binding->control];
  const Wiring* wiring = &wirings[binding->control];
  if (binding->message == MIDI_PGM) return snap(binding->control, amount);
  // The softest touch presses a button.
  const bool is_key = binding->message >= MIDI_KEY && binding->message <= MIDI_KEYPRESS;
  if (wiring->is_switch && is_key) return amount > 0;
  const double bend = wiring->curvature;
  const double share = bend == 0 ? amount : expm1(amount * bend) / expm1(bend);
  const double value = control->min + share * (control->max - control->min);
  return snap(binding->control, amount >= 1 ? control->max : value);
}

static void move_bound(Patch* p, Message message, int number, int channel, double amount) {
  for (const Binding* binding = bindings; binding < bindings + BINDINGS; binding++) {
    if (binding->message != message || binding->number != number) continue;
    if (binding->channel && channel && binding->channel != channel) continue;
    patch_set(p, binding->control, value_for(binding, amount));
  }
}

static void release_note(Patch* p, int note) {
  (VOICES > 0 ? poly_release : mono_release)(p, note);
}

static void key_up(Patch* p, int note, double velocity, int channel) {
  if (remove_key(&p->playing.down, note) >= 0) {
    if (p->playing.pedal) {
      add_key(&p->playing.sustained, note, 0);
    } else {
      release_note(p, note);
    }
  }
  move_bound(p, MIDI_KEYOFF, note, channel, velocity);
  move_bound(p, MIDI_KEY, note, channel, 0);
}

static void key_down(Patch* p, int note, double velocity, int channel) {
  if (!(velocity > 0)) {
    key_up(p, note, 0, channel);
    return;
  }
  add_key(&p->playing.down, note, velocity);
  remove_key(&p->playing.sustained, note);
  (VOICES > 0 ? poly_start : mono_start)(p, note, velocity);
  move_bound(p, MIDI_KEYON, note, channel, velocity);
  move_bound(p, MIDI_KEY, note, channel, velocity);
}

static void set_pedal(Patch* p, bool is_down) {
  KeyList* sustained = &p->playing.sustained;
  p->playing.pedal = is_down;
  if (is_down) return;
  for (int i = 0; i < sustained->count; i++) release_note(p, sustained->keys[i].note);
  sustained->count = 0;
}

static void change_controller(Patch* p, int number, int value, int channel) {
  if (number == SUSTAIN_PEDAL) set_pedal(p, value >= 64);
  if (number == RESET_CONTROLLERS) set_pedal(p, false);
  if (number == ALL_SOUND_OFF || number == ALL_NOTES_OFF) {
    set_pedal(p, false);
    while (p->playing.down.count > 0) key_up(p, p->playing.down.keys[0].note, 0, ANY_CHANNEL);
  }
  move_bound(p, MIDI_CTRL, number, channel, value / 127.0);
}

// As in Faust's own hosts, start sets 1, stop sets 0, and each clock flips between them.
static void follow_sequencer(Patch* p, int status) {
  if (status == 0xf8) {
    p->playing.clock_is_high = !p->playing.clock_is_high;
    move_bound(p, MIDI_CLOCK, NO_NUMBER, ANY_CHANNEL, p->playing.clock_is_high);
  } else if (status == 0xfa || status == 0xfb) {
    move_bound(p, MIDI_START, NO_NUMBER, ANY_CHANNEL, 1);
  } else if (status == 0xfc) {
    move_bound(p, MIDI_STOP, NO_NUMBER, ANY_CHANNEL, 0);
  }
}

static void receive_midi(Patch* p, int status, int first, int second) {
  const int channel = (status & 0x0f) + 1;
  // The wheel has one step fewer above its centre than below, and must rest at exactly half.
  const int bend = (second << 7 | first) - WHEEL_CENTRE;
  const double span = bend > 0 ? WHEEL_CENTRE - 1 : WHEEL_CENTRE;
  switch (status & 0xf0) {
    case 0x80:
      key_up(p, first, second / 127.0, channel);
      break;
    case 0x90:
      key_down(p, first, second / 127.0, channel);
      break;
    case 0xa0:
      move_bound(p, MIDI_KEYPRESS, first, channel, second / 127.0);
      break;
    case 0xb0:
      change_controller(p, first, second, channel);
      break;
    case 0xc0:
      move_bound(p, MIDI_PGM, NO_NUMBER, channel, first);
      break;
    case 0xd0:
      move_bound(p, MIDI_CHANPRESS, NO_NUMBER, channel, first / 127.0);
      break;
    case 0xe0:
      move_bound(p, MIDI_PITCHWHEEL, NO_NUMBER, channel, 0.5 + bend / span / 2);
      break;
    case 0xf0:
      follow_sequencer(p, status);
      break;
  }
}

#endif
