import { generateDspFiles } from './dsp-files';
import { generateHostFiles } from './host-files';
import type { PluginSpec } from './spec';
import cmakeLists from './template/CMakeLists.txt?raw';
import findDpf from './template/cmake/dpf.cmake?raw';
import mendDpf from './template/cmake/mend-dpf.cmake?raw';
import example from './template/dsp/example.c?raw';
import patchSource from './template/dsp/patch.c?raw';
import patchHeader from './template/dsp/patch.h?raw';
import midi from './template/dsp/player/midi.h?raw';
import notes from './template/dsp/player/notes.h?raw';
import soundfiles from './template/dsp/player/soundfiles.h?raw';
import state from './template/dsp/player/state.h?raw';
import types from './template/dsp/player/types.h?raw';
import voices from './template/dsp/player/voices.h?raw';
import wasm from './template/dsp/player/wasm.h?raw';
import parameters from './template/plugin/Parameters.hpp?raw';
import plugin from './template/plugin/Plugin.cpp?raw';

/** The commit of DPF that a build fetches, and that we tell people to get. */
export const dpfCommit = /set\(dpf_commit (\w+)\)/.exec(findDpf)![1]!;

/** Every file that a build reads, by path. */
export const generateBuildFiles = (spec: PluginSpec): Record<string, string> => ({
  'CMakeLists.txt': cmakeLists,
  'cmake/dpf.cmake': findDpf,
  'cmake/mend-dpf.cmake': mendDpf,
  'dsp/example.c': example,
  'dsp/patch.c': patchSource,
  'dsp/patch.h': patchHeader,
  'dsp/player/midi.h': midi,
  'dsp/player/notes.h': notes,
  'dsp/player/soundfiles.h': soundfiles,
  'dsp/player/state.h': state,
  'dsp/player/types.h': types,
  'dsp/player/voices.h': voices,
  'dsp/player/wasm.h': wasm,
  'plugin/Parameters.hpp': parameters,
  'plugin/Plugin.cpp': plugin,
  ...generateDspFiles(spec),
  ...generateHostFiles(spec),
});
