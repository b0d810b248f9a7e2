import { serve } from './port';
import { renderApi } from './render-api';

serve(renderApi);
