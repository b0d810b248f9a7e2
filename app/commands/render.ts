import { Failure } from '../../shared/contract/errors';
import type { renderTools } from '../../shared/contract/tools/render';
import { describeRender, wavChannels } from '../../shared/engine/measure/listen';
import { renderName } from '../../shared/engine/player/fingerprint';
import type { RenderFolder } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { prepareTake } from '../services/take';

export function requireRenderFolder(app: Context): RenderFolder {
  const folder = app.renderFolder();
  if (folder) return folder;
  throw new Failure(
    'invalid_args',
    'A WAV is written by the bridge, and none is connected.',
    'Start famulus and open the address that it prints, or export the WAV from the studio.',
  );
}

export const renderHandlers: Handlers<typeof renderTools> = {
  async render_audio({ detail, channels: asked, metricsOptions, ...take }, call, app) {
    const { durationMs } = take;
    const defaults = { start: 'default', durationMs, channels: asked } as const;
    const prepared = await prepareTake(app, take, call, defaults);
    const { renderJob, warnings } = prepared;
    const channels = asked ?? wavChannels(prepared);
    const render = await describeRender(prepared, channels, durationMs);
    const options = { signal: call.signal };

    if (detail === 'wav') {
      const folder = requireRenderFolder(app);
      const heard = await app.render.run(
        (worker) => worker.renderWav(renderJob, { channels }),
        options,
      );
      return {
        warnings: [...heard.warnings, ...warnings],
        mime: 'audio/wav',
        ...(await folder.put(renderName(render.sha1, render.fingerprint), heard.wav)),
        render: { ...render, ...heard.levels },
      };
    }

    const { content, ...heard } = await app.render.run(
      (worker) => worker.renderMeasured(renderJob, { channels, detail, metrics: metricsOptions }),
      options,
    );
    const analyser = 'frame' in content && { analyserFftSize: content.frame.fftSize };
    return {
      warnings: [...heard.warnings, ...warnings],
      mime: 'application/json',
      content,
      render: { ...render, ...heard.levels, ...analyser },
    };
  },
};
