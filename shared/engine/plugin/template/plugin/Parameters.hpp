// How the host sees the patch's controls.
#pragma once

#include <cmath>
#include <cstring>

#include "DistrhoPlugin.hpp"
#include "DistrhoPluginUtils.hpp"

START_NAMESPACE_DISTRHO

inline bool isFormat(const char* name) { return std::strcmp(getPluginFormatName(), name) == 0; }

// DPF copies a text into LV2's Turtle and AU's XML as it is, and cuts a VST3's at the first
// character that is not ASCII.
struct Text {
  const char* utf8;
  const char* turtle;
  const char* ascii;

  const char* forHost() const { return isFormat("LV2") ? turtle : isFormat("CLAP") ? utf8 : ascii; }
};

struct Option {
  Text label;
  double value;
};

// An unused parameter keeps the place of a control that is gone, since VST3 and CLAP find their
// automation by number.
enum class Source { control, meter, unused };

struct ParameterInfo {
  Source source;
  // Among the patch's controls, or its meters.
  int index;
  const char* symbol;
  Text name, unit, tooltip;
  uint32_t hints;
  // For the host, a menu runs from 0 to its last option, since VST3's steps are even.
  uint8_t optionCount;
  const Option* options;

  float toHost(double value) const {
    if (optionCount == 0) return static_cast<float>(value);
    int best = 0;
    for (int i = 1; i < optionCount; i++) {
      if (std::fabs(options[i].value - value) < std::fabs(options[best].value - value)) best = i;
    }
    return static_cast<float>(best);
  }

  // A host's floats have seven digits, so its 0.1 is taken to mean the double 0.1.
  double fromHost(float value) const {
    if (optionCount > 0) {
      return options[std::lround(std::fmin(std::fmax(value, 0), optionCount - 1))].value;
    }
    const double scale = std::pow(10, 7 - std::ceil(std::log10(std::fabs(value))));
    const double decimal = std::round(value * scale) / scale;
    return static_cast<float>(decimal) == value ? decimal : value;
  }
};

END_NAMESPACE_DISTRHO
