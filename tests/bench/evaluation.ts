export { Target } from '../../app/analysis/distance';
export { planTake } from '../../app/player/plan';
export { noMedia, render } from '../../app/player/render';
