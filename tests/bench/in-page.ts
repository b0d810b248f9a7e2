export { compileModule } from '../../shared/engine/player/math/inline';
export { Player } from '../../shared/engine/player/player';
export { audioMetrics } from '../../shared/engine/analysis/metrics';
