// Lays the built-in sounds out as Faust's soundfiles, at the rate at which the patch runs.
#ifndef PLAYER_SOUNDFILES_H
#define PLAYER_SOUNDFILES_H

#include <stdlib.h>

#include "../generated/sounds.h"
#include "state.h"

enum {
  // A DSP may ask for any of this many parts and channels, whatever the list holds.
  SLOTS = 256,
  // The silence that Faust's own hosts put in a part that the list does not fill.
  EMPTY_FRAMES = 1024,
  EMPTY_RATE = 44100,
};

static u64 frames_at(const Sound* sound, u32 rate) {
  const u64 frames = ((u64)sound->frames * rate + sound->rate / 2) / sound->rate;
  return sound->frames > 0 && frames == 0 ? 1 : frames;
}

// The parts lie end to end in each channel, after the silence.
static u64 count_frames(const Soundfile* file, u32 rate) {
  u64 frames = EMPTY_FRAMES;
  for (int i = 0; i < file->part_count; i++) frames += frames_at(&sounds[file->parts[i]], rate);
  return frames;
}

static u32 count_channels(const Soundfile* file) {
  u32 most = 1;
  for (int i = 0; i < file->part_count; i++) {
    if (sounds[file->parts[i]].channels > most) most = sounds[file->parts[i]].channels;
  }
  return most;
}

// No less than write_soundfile takes.
static u64 soundfile_bytes(const Soundfile* file, u32 rate) {
  return (count_channels(file) * count_frames(file, rate) + 4 * SLOTS) * sizeof(real) + 32;
}

static void decode_base64(const char* const* lines, u8* bytes, size_t size) {
  u32 bits = 0, held = 0;
  for (const char* at = *lines; size > 0; at++) {
    if (*at == '\0') at = *++lines;
    const int c = *at;
    const int digit = c >= 'a' ? c - 71 : c >= 'A' ? c - 65 : c >= '0' ? c + 4 : c == '+' ? 62 : 63;
    bits = bits << 6 | (u32)digit;
    if ((held += 6) < 8) continue;
    *bytes++ = (u8)(bits >> (held -= 8));
    size--;
  }
}

static double bessel_i0(double x) {
  double sum = 1, term = 1;
  for (int k = 1; term > 1e-12 * sum; k++) sum += term *= x * x / (4.0 * k * k);
  return sum;
}

// Converts by a sinc of 256 periods in a Kaiser window, with no delay. The output frames that fall
// at the same place between two input frames share a kernel, which is made once.
static bool resample(const Sound* sound, const float* from, real* to, u32 rate) {
  const double pi = 3.141592653589793, beta = 12;
  const double ratio = fmin(1, (double)rate / sound->rate), cutoff = 0.975 * ratio;
  const s64 half = (s64)ceil(128 / ratio), frames = (s64)frames_at(sound, rate);
  double* kernel = malloc((size_t)(2 * half) * sizeof *kernel);
  if (!kernel) return false;
  s64 phases = 1;
  while (phases * sound->rate % rate != 0) phases++;

  for (s64 phase = 0; phase < phases && phase < frames; phase++) {
    for (s64 tap = 0; tap < 2 * half; tap++) {
      const double x = (double)(tap - half + 1) - (double)(phase * sound->rate % rate) / rate;
      const double window = bessel_i0(beta * sqrt(1 - pow(x / (double)half, 2))) / bessel_i0(beta);
      kernel[tap] = window * (x == 0 ? cutoff : sin(pi * cutoff * x) / (pi * x));
    }
    for (s64 frame = phase; frame < frames; frame += phases) {
      const s64 first = frame * sound->rate / rate - half + 1;
      const s64 end = first + 2 * half < sound->frames ? first + 2 * half : sound->frames;
      double sum = 0;
      for (s64 i = first > 0 ? first : 0; i < end; i++) sum += kernel[i - first] * from[i];
      to[frame] = (float)sum;
    }
  }
  free(kernel);
  return true;
}

// A sound with fewer channels than its soundfile repeats them, so that mono plays on both sides.
static bool write_part(const Sound* sound, real* to, u32 channels, u64 stride, u32 rate) {
  const size_t bytes = (size_t)sound->channels * sound->frames * sizeof(float);
  float* samples = malloc(bytes);
  bool is_written = samples != NULL;
  if (samples) decode_base64(sound->lines, (u8*)samples, bytes);
  for (u32 channel = 0; channel < channels && is_written; channel++, to += stride) {
    const float* from = samples + (size_t)(channel % sound->channels) * sound->frames;
    if (sound->rate != rate) {
      is_written = resample(sound, from, to, rate);
    } else {
      for (u32 i = 0; i < sound->frames; i++) to[i] = from[i];
    }
  }
  free(samples);
  return is_written;
}

// Gives the address of Faust's Soundfile struct, or 0 if there was no memory. In the arrays that it
// points to, the compiler spaces integers and pointers as widely as reals.
static u32 write_soundfile(Patch* p, const Soundfile* file, u32 rate) {
  enum { BUFFERS, LENGTHS, RATES, OFFSETS, ARRAYS };
  const u32 channels = count_channels(file);
  const u64 stride = count_frames(file, rate);
  const u32 samples = take_io(p, channels * stride * sizeof(real));
  const u32 address = take_io(p, ARRAYS * sizeof(u32));
  u8* arrays[ARRAYS];
  for (int i = 0; i < ARRAYS; i++) {
    const u32 array = take_io(p, SLOTS * sizeof(real));
    store_u32(p->io + address + i * sizeof(u32), array);
    arrays[i] = p->io + array;
  }

  u32 offset = EMPTY_FRAMES;
  for (int slot = 0; slot < SLOTS; slot++) {
    const Sound* sound = slot < file->part_count ? &sounds[file->parts[slot]] : NULL;
    const u32 frames = sound ? (u32)frames_at(sound, rate) : 0;
    const size_t at = slot * sizeof(real);
    store_u32(arrays[BUFFERS] + at, samples + (u32)(slot % channels * stride * sizeof(real)));
    store_u32(arrays[LENGTHS] + at, frames > 0 ? frames : EMPTY_FRAMES);
    store_u32(arrays[RATES] + at, frames > 0 ? rate : EMPTY_RATE);
    store_u32(arrays[OFFSETS] + at, frames > 0 ? offset : 0);
    real* part = (real*)(p->io + samples) + offset;
    if (frames > 0 && !write_part(sound, part, channels, stride, rate)) return 0;
    offset += frames;
  }
  return address;
}

#endif
