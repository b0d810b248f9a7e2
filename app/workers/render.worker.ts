import { serve } from '../../shared/engine/workers/port';
import { renderApi } from '../../shared/engine/workers/render-api';

serve(renderApi);
