export { compileModule } from '../../app/player/math/inline';
export { Player } from '../../app/player/player';
