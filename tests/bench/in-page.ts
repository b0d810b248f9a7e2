export { compileModule } from '../../shared/engine/player/math/inline';
export { Player } from '../../shared/engine/player/player';
export { audioMetrics } from '../../shared/engine/analysis/metrics';
export { buildPatch } from '../../shared/engine/measure/patch';
export { Dsp } from '../../shared/engine/player/dsp';
export { parseSong } from '../../shared/engine/song/parse';
export { playChain } from '../../shared/engine/song/render/chain';
export { planSong } from '../../shared/engine/song/render/plan';
