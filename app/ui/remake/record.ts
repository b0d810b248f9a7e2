import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { modelRate } from '../../../shared/engine/remake/model';
import { closeMicrophone, openMicrophone } from '../../live/input';

/** Time enough to reach for the instrument, and for a note to ring out. */
export const longestRecordingS = 10;

/** Records the microphone until `stop` aborts or the time is up, and gives a WAV. */
export async function recordMicrophone(stop: AbortSignal, onStart: () => void): Promise<File> {
  const stream = await openMicrophone();
  try {
    const recorder = new MediaRecorder(stream, { mimeType: 'audio/webm;codecs=pcm' });
    const recorded = new Promise<Blob>((resolve) =>
      recorder.addEventListener('dataavailable', ({ data }) => resolve(data)),
    );
    stop.throwIfAborted();
    const end = AbortSignal.any([stop, AbortSignal.timeout(1000 * longestRecordingS)]);
    end.addEventListener('abort', () => recorder.stop());
    recorder.addEventListener('start', onStart);
    recorder.start();
    const bytes = await (await recorded).arrayBuffer();
    const decoded = await new OfflineAudioContext(1, 1, modelRate).decodeAudioData(bytes);
    return new File([encodeWav([decoded.getChannelData(0)], modelRate)], 'microphone.wav');
  } finally {
    closeMicrophone(stream);
  }
}
