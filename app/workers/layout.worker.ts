import { instance } from '@viz-js/viz';
import { Failure } from '../../shared/contract/errors';
import { serve } from '../../shared/engine/workers/port';

const graphviz = instance();

const layoutApi = {
  async toSvg(dot: string): Promise<string> {
    const result = (await graphviz).render(dot, { format: 'svg' });
    if (result.status === 'success') return result.output;
    throw new Failure(
      'internal',
      `Graphviz could not draw the graph: ${result.errors[0]?.message ?? 'it gave no reason'}.`,
      'Download the DOT text, and draw it with Graphviz on your computer.',
    );
  },
};
export type LayoutApi = typeof layoutApi;

serve(layoutApi);
