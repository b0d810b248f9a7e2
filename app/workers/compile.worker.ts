import { compileApi } from '../../shared/engine/workers/compile-api';
import { serve } from '../../shared/engine/workers/port';

serve(compileApi);
