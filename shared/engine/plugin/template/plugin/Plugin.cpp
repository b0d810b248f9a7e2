// The patch as a DPF plugin, from which each format is built.
#include <algorithm>
#include <array>
#include <atomic>
#include <memory>

#include "generated/parameters.hpp"
#include "patch.h"

START_NAMESPACE_DISTRHO

class PatchPlugin : public Plugin {
 public:
  PatchPlugin() : Plugin(kParameterCount, kProgramCount, 0) {
    for (int i = 0; i < kParameterCount; i++)
      values[i] = kParameters[i].toHost(controlOf(i).initial);
    reportLatency();
  }

 protected:
  const char* getName() const override { return kName.forHost(); }
  const char* getLabel() const override { return DISTRHO_PLUGIN_NAME; }
  const char* getDescription() const override { return kDescription; }
  const char* getMaker() const override { return kMaker.forHost(); }
  const char* getLicense() const override { return kLicence; }
  uint32_t getVersion() const override { return kVersion; }
  int64_t getUniqueId() const override { return kUniqueId; }

  void initAudioPort(bool isInput, uint32_t index, AudioPort& port) override {
    Plugin::initAudioPort(isInput, index, port);
    const int sidechain = isInput ? kSidechainInputs : 0;
    const int main = (isInput ? DISTRHO_PLUGIN_NUM_INPUTS : DISTRHO_PLUGIN_NUM_OUTPUTS) - sidechain;
    if (static_cast<int>(index) >= main) {
      port.hints |= kAudioPortIsSidechain;
      port.name = sidechain > 1 ? "Sidechain " + String(index - main + 1) : String("Sidechain");
    } else if (main <= 2) {
      port.groupId = main == 1 ? kPortGroupMono : kPortGroupStereo;
    }
  }

  void initParameter(uint32_t index, Parameter& parameter) override {
    const ParameterInfo& info = kParameters[index];
    const PatchControl& control = controlOf(index);
    parameter.hints = info.hints;
    parameter.symbol = info.symbol;
    parameter.name = info.name.forHost();
    parameter.unit = info.unit.forHost();
    parameter.description = info.tooltip.forHost();
    parameter.ranges.def = info.toHost(control.initial);
    parameter.ranges.min = info.optionCount > 0 ? 0 : info.toHost(control.min);
    parameter.ranges.max = info.optionCount > 0 ? info.optionCount - 1 : info.toHost(control.max);
    if (info.optionCount == 0) return;
    parameter.enumValues.count = info.optionCount;
    parameter.enumValues.restrictedMode = true;
    parameter.enumValues.values = new ParameterEnumerationValue[info.optionCount];
    for (int i = 0; i < info.optionCount; i++) {
      parameter.enumValues.values[i].value = static_cast<float>(i);
      parameter.enumValues.values[i].label = info.options[i].label.forHost();
    }
  }

  // A host may call these two from any thread, so only run() hands a value to the patch.
  float getParameterValue(uint32_t index) const override { return values[index]; }
  void setParameterValue(uint32_t index, float value) override {
    if (std::isfinite(value)) values[index] = value;
  }

#if DISTRHO_PLUGIN_WANT_PROGRAMS
  void initProgramName(uint32_t index, String& name) override {
    name = kProgramNames[index].forHost();
  }

  void loadProgram(uint32_t index) override {
    const double* preset = patch_info()->presets[index].values;
    for (int i = 0; i < kParameterCount; i++) {
      const ParameterInfo& info = kParameters[i];
      if (info.source == Source::control) values[i] = info.toHost(preset[info.index]);
    }
  }
#endif

  // A CLAP host gives the rate only now. A VST3 host may come here again on the audio thread, so
  // only a new rate allocates.
  void activate() override {
    if (rate != getSampleRate()) {
      rate = getSampleRate();
      patch.reset(patch_create(rate));
      for (int i = 0; i < kParameterCount; i++) {
        applied[i] = kParameters[i].toHost(controlOf(i).initial);
      }
    } else if (patch) {
      patch_reset(patch.get());
    }
  }

  void sampleRateChanged(double) override { reportLatency(); }

#if DISTRHO_PLUGIN_WANT_MIDI_INPUT
  void run(const float** inputs, float** outputs, uint32_t frames, const MidiEvent* events,
           uint32_t eventCount) override {
    play(inputs, outputs, frames, events, eventCount);
  }
#else
  void run(const float** inputs, float** outputs, uint32_t frames) override {
    play(inputs, outputs, frames, nullptr, 0);
  }
#endif

 private:
  std::unique_ptr<Patch, void (*)(Patch*)> patch{nullptr, patch_destroy};
  double rate = 0;
  // What the host sees, and what the patch had after the last block.
  std::array<std::atomic<float>, kParameterCount> values;
  std::array<float, kParameterCount> applied{};

  static const PatchControl& controlOf(int parameter) {
    static constexpr PatchControl unused{"", "", "", 0, 0, 1, 0};
    const ParameterInfo& info = kParameters[parameter];
    if (info.source == Source::unused) return unused;
    return (info.source == Source::meter ? patch_info()->meters
                                         : patch_info()->controls)[info.index];
  }

  void reportLatency() {
    const PatchInfo& info = *patch_info();
    setLatency(std::lround(info.latency_frames + info.latency_seconds * getSampleRate()));
  }

  void play(const float** inputs, float** outputs, uint32_t frames, const MidiEvent* events,
            uint32_t eventCount) {
    if (!patch) {
      for (int i = 0; i < DISTRHO_PLUGIN_NUM_OUTPUTS; i++) std::fill_n(outputs[i], frames, 0.0f);
      return;
    }
    applyValues();
    uint32_t done = 0;
    for (const MidiEvent* event = events; event < events + eventCount; event++) {
      const uint32_t frame = std::clamp(event->frame, done, frames);
      process(inputs, outputs, done, frame);
      done = frame;
      if (event->size <= MidiEvent::kDataSize) patch_midi(patch.get(), event->data, event->size);
    }
    process(inputs, outputs, done, frames);
    // One output with no input goes to both sides.
    if (patch_info()->outputs < DISTRHO_PLUGIN_NUM_OUTPUTS) {
      std::memmove(outputs[1], outputs[0], frames * sizeof(float));
    }
    readValues();
  }

  void process(const float** inputs, float** outputs, uint32_t from, uint32_t to) {
    const float* in[DISTRHO_PLUGIN_NUM_INPUTS + 1] = {};
    float* out[DISTRHO_PLUGIN_NUM_OUTPUTS];
    for (int i = 0; i < DISTRHO_PLUGIN_NUM_INPUTS; i++) in[i] = inputs[i] + from;
    for (int i = 0; i < DISTRHO_PLUGIN_NUM_OUTPUTS; i++) out[i] = outputs[i] + from;
    patch_process(patch.get(), in, out, static_cast<int>(to - from));
  }

  void applyValues() {
    for (int i = 0; i < kParameterCount; i++) {
      const ParameterInfo& info = kParameters[i];
      const float value = values[i];
      if (info.source != Source::control || value == applied[i]) continue;
      applied[i] = value;
      patch_set(patch.get(), info.index, info.fromHost(value));
    }
  }

  // Shows the meters, and the controls that MIDI has moved, unless the host has just set them.
  void readValues() {
    for (int i = 0; i < kParameterCount; i++) {
      const ParameterInfo& info = kParameters[i];
      if (info.source == Source::meter) {
        values[i] = info.toHost(patch_meter(patch.get(), info.index));
      } else if (info.source == Source::control) {
        float before = applied[i];
        applied[i] = info.toHost(patch_get(patch.get(), info.index));
        if (applied[i] != before) values[i].compare_exchange_strong(before, applied[i]);
      }
    }
  }

  DISTRHO_DECLARE_NON_COPYABLE(PatchPlugin)
};

Plugin* createPlugin() { return new PatchPlugin(); }

END_NAMESPACE_DISTRHO
