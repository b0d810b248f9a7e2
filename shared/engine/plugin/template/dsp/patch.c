// The whole patch is this one translation unit. It plays as Famulus's own player does, sample for
// sample.
#include "patch.h"

#include <float.h>
#include <stdlib.h>

#include "player/midi.h"
#include "player/soundfiles.h"

static const double muted_seconds = 0.1;

// Each state starts on a cache line of its own.
static const size_t voice_stride = (VOICE_BYTES / 64 + 1) * 64;
static const size_t effect_stride = (EFFECT_BYTES / 64 + 1) * 64;

const PatchInfo* patch_info(void) { return &info; }

int patch_find(const char* name) {
  for (int i = 0; i < CONTROLS; i++) {
    if (strcmp(controls[i].path, name) == 0) return i;
  }
  for (int i = 0; i < CONTROLS; i++) {
    if (strcmp(controls[i].label, name) == 0) return i;
  }
  return -1;
}

static Buffers take_buffers(Patch* p, int channels) {
  const u32 block_bytes = BLOCK_FRAMES * sizeof(real);
  const u32 samples = take_io(p, channels * block_bytes);
  const Buffers buffers = {(real*)(p->io + samples), take_io(p, channels * sizeof(u32))};
  for (int i = 0; i < channels; i++) {
    store_u32(p->io + buffers.pointers + i * sizeof(u32), samples + i * block_bytes);
  }
  return buffers;
}

static bool allocate(Patch* p, u32 rate) {
  const int channels = INPUTS + 2 * VOICE_OUTPUTS + EFFECT_INPUTS + OUTPUTS;
  u64 io_bytes = 256 + channels * (BLOCK_FRAMES * sizeof(real) + sizeof(u32));
  for (int i = 0; i < SOUNDFILES; i++) {
    if (soundfiles[i].same_as == (u32)i) io_bytes += soundfile_bytes(&soundfiles[i], rate);
  }
  if (io_bytes > INT32_MAX) return false;
  p->machine.io_bytes = (u32)io_bytes;
  p->fade_frames = (int)ceil(fade_seconds * rate);
  p->io = calloc((size_t)io_bytes, 1);
  p->states = calloc((INSTANCES + 1) * voice_stride + 2 * effect_stride, 1);
  p->fades = calloc((size_t)p->fade_frames * VOICE_OUTPUTS + 1, sizeof(double));
  return p->io && p->states && p->fades;
}

static bool initialise(Patch* p, u32 rate) {
  p->effect = p->states + INSTANCES * voice_stride;
  p->fresh_voice = p->effect + effect_stride;
  p->fresh_effect = p->fresh_voice + voice_stride;
  // Address 0 takes the accesses that trap.
  take_io(p, sizeof(u64));
  p->voice_in = take_buffers(p, INPUTS);
  p->voice_out = take_buffers(p, VOICE_OUTPUTS);
  p->mix = VOICES > 0 ? take_buffers(p, VOICE_OUTPUTS) : p->voice_out;
  p->effect_in = take_buffers(p, EFFECT_INPUTS);
  p->effect_out = HAS_EFFECT ? take_buffers(p, OUTPUTS) : p->mix;

  process_init(&p->machine, p->fresh_voice, p->io, rate);
#if HAS_EFFECT
  effect_init(&p->machine, p->fresh_effect, p->io, rate);
#endif
  u32 addresses[SOUNDFILES + 1] = {0};
  for (int i = 0; i < SOUNDFILES; i++) {
    const Soundfile* file = &soundfiles[i];
    addresses[i] =
        file->same_as < (u32)i ? addresses[file->same_as] : write_soundfile(p, file, rate);
    if (addresses[i] == 0) return false;
    store_u32((file->in_effect ? p->fresh_effect : p->fresh_voice) + file->offset, addresses[i]);
  }
  return !p->machine.trapped;
}

Patch* patch_create(double sample_rate) {
  if (!(sample_rate >= 1 && sample_rate <= 1e7)) return NULL;
  Patch* p = calloc(1, sizeof *p);
  if (!p) return NULL;
  p->rate = round(sample_rate);
  if (!allocate(p, (u32)p->rate) || !initialise(p, (u32)p->rate)) {
    patch_destroy(p);
    return NULL;
  }
  for (int i = 0; i < CONTROLS; i++) p->values[i] = controls[i].initial;
  patch_reset(p);
  return p;
}

void patch_destroy(Patch* p) {
  if (!p) return;
  free(p->io);
  free(p->states);
  free(p->fades);
  free(p);
}

void patch_reset(Patch* p) {
  p->machine.trapped = false;
  p->muted_frames = 0;
  memset(&p->playing, 0, sizeof p->playing);
  memset(p->fades, 0, (size_t)p->fade_frames * VOICE_OUTPUTS * sizeof(double));
  p->playing.last_frames = 1;
  for (int i = 0; i < INSTANCES; i++) {
    p->playing.voices[i].state = memcpy(p->states + i * voice_stride, p->fresh_voice, voice_stride);
  }
  memcpy(p->effect, p->fresh_effect, effect_stride);
  for (int i = 0; i < CONTROLS; i++) {
    if (p->values[i] != wirings[i].declared) patch_set(p, i, p->values[i]);
  }
}

void patch_set(Patch* p, int control, double wanted) {
  if (control < 0 || control >= CONTROLS) return;
  const Wiring* wiring = &wirings[control];
  const double number = wanted == wanted ? wanted : wiring->declared;
  const double value = within(number, controls[control].min, controls[control].max);
  p->values[control] = value;
  if (wiring->in_effect) {
    write_value(p->effect, wiring, value);
  } else if (VOICES > 0) {
    poly_set(p, control, value);
  } else {
    set_in_voice(p, p->states, control, value);
  }
}

double patch_get(const Patch* p, int control) {
  return control >= 0 && control < CONTROLS ? p->values[control] : 0;
}

double patch_meter(const Patch* p, int meter) {
  if (meter < 0 || meter >= METERS) return 0;
  const Wiring* wiring = &meter_wirings[meter];
  const u8* state = wiring->in_effect ? p->effect : p->playing.voices[p->playing.newest].state;
  const double value = read_value(state, wiring);
  return isfinite(value) ? value : meters[meter].min;
}

void patch_note_on(Patch* p, int note, double velocity) {
  if (note >= 0 && note < NOTES) key_down(p, note, within(velocity, 0, 1), ANY_CHANNEL);
}

void patch_note_off(Patch* p, int note) { key_up(p, note, 0, ANY_CHANNEL); }

void patch_midi(Patch* p, const uint8_t* bytes, int size) {
  if (size < 1) return;
  receive_midi(p, bytes[0], size > 1 ? bytes[1] & 0x7f : 0, size > 2 ? bytes[2] & 0x7f : 0);
}

static bool is_finite(const float* samples, int frames) {
  int faults = 0;
  for (int i = 0; i < frames; i++) faults += !(fabsf(samples[i]) <= FLT_MAX);
  return faults == 0;
}

#if HAS_EFFECT
// The voices reach it as through Faust's <: and :>: fewer channels repeat, and more are summed.
static void run_effect(Patch* p, int frames) {
  for (int channel = 0; channel < EFFECT_INPUTS; channel++) {
    real* input = channel_of(p->effect_in, channel);
    memcpy(input, channel_of(p->mix, channel % VOICE_OUTPUTS), (size_t)frames * sizeof *input);
    for (int extra = channel + EFFECT_INPUTS; extra < VOICE_OUTPUTS; extra += EFFECT_INPUTS) {
      add_block(input, channel_of(p->mix, extra), frames);
    }
  }
  effect_compute(&p->machine, p->effect, p->io, (u32)frames, p->effect_in.pointers,
                 p->effect_out.pointers);
}
#endif

// Computes at least one frame and at most this many, and says how many; 0 at a fault.
static int compute(Patch* p, const float* const* inputs, float* const* outputs, int at, int most) {
  for (int channel = 0; channel < INPUTS; channel++) {
    real* samples = channel_of(p->voice_in, channel);
    if (inputs && !is_finite(inputs[channel] + at, most)) return 0;
    for (int i = 0; i < most; i++) samples[i] = inputs ? inputs[channel][at + i] : 0;
  }
  const int frames = (VOICES > 0 ? poly_compute : mono_compute)(p, most);
#if HAS_EFFECT
  run_effect(p, frames);
#endif
  for (int channel = 0; channel < OUTPUTS; channel++) {
    const real* samples = channel_of(p->effect_out, channel);
    float* output = outputs[channel] + at;
    for (int i = 0; i < frames; i++) output[i] = (float)samples[i];
    if (!is_finite(output, frames)) return 0;
  }
  p->playing.position += frames;
  return p->machine.trapped ? 0 : frames;
}

bool patch_process(Patch* p, const float* const* inputs, float* const* outputs, int frames) {
  bool is_sound = true;
  for (int at = 0; at < frames;) {
    const s64 room =
        p->muted_frames > 0 ? p->muted_frames : BLOCK_FRAMES - p->playing.position % BLOCK_FRAMES;
    int count = frames - at < room ? frames - at : (int)room;
    if (p->muted_frames > 0) {
      for (int i = 0; i < OUTPUTS; i++) memset(outputs[i] + at, 0, (size_t)count * sizeof(float));
      p->muted_frames -= count;
    } else if ((count = compute(p, inputs, outputs, at, count)) == 0) {
      // The pause keeps a fault that lasts from costing a reset in every block.
      patch_reset(p);
      p->muted_frames = (s64)ceil(muted_seconds * p->rate);
      is_sound = false;
    }
    at += count;
  }
  return is_sound;
}
