# Mends faults of DPF 1.6 in a copy of it, which the build then uses. In a version that no longer has
# a fault, its pattern matches nothing.
set(mended "${PROJECT_BINARY_DIR}/dpf-mended")
file(COPY "${DPF_ROOT_DIR}/distrho" "${DPF_ROOT_DIR}/utils" DESTINATION "${mended}"
  NO_SOURCE_PERMISSIONS)
set(DPF_ROOT_DIR "${mended}")

function(mend format pattern replacement)
  set(path "${DPF_ROOT_DIR}/distrho/src/DistrhoPlugin${format}.cpp")
  file(READ "${path}" text)
  string(REGEX REPLACE "${pattern}" "${replacement}" text "${text}")
  file(WRITE "${path}" "${text}")
endfunction()

# With a MIDI input, the first parameter is taken for a MIDI controller, and always reads as 0.
file(READ "${DPF_ROOT_DIR}/distrho/src/DistrhoPluginVST.hpp" text)
if(text MATCHES "kVst3InternalParameterCount = kVst3InternalParameterMidiCC_end[\r\n]")
  mend(VST3 "rindex <= (kVst3InternalParameterMidiCC_end)" [[rindex < \1]])
endif()

# Only the first input bus is read, so a sidechain is silent.
mend(VST3 [[for \(int32_t j = 0; j < data->inputs->num_channels[^}]*}]] [=[
  for (int32_t bus = 0; bus < data->num_input_buses; ++bus)
    for (int32_t j = 0; j < data->inputs[bus].num_channels && i < DISTRHO_PLUGIN_NUM_INPUTS; ++j, ++i)
      inputs[i] = fEnabledInputs[i] ? data->inputs[bus].channel_buffers_32[j] : fDummyAudioBuffer;
]=])

# A controller's value is rounded down, and the top of the pitch wheel wraps round to its bottom.
mend(VST3 [[\(int\)\(normalized \* 127\)]] "(int)(normalized * 127 + 0.5)")
mend(VST3 [[std::min\(16384, ]] "std::min(16383, ")

# A plugin that has only parameters offers no state to save.
mend(CLAP "#if DISTRHO_PLUGIN_WANT_STATE([^#]*clap_plugin_state)" [[#if 1\1]])

# Where the host's locale has a decimal comma, saved values lose their fractions.
foreach(format VST3 CLAP)
  mend(${format} [[(else[^;{]*)(fvalue = std::atof\(value.buffer\(\)\);)]]
    [[\1{ const ScopedSafeLocale locale; \2 }]])
endforeach()
