import { test } from '../support/fixtures';
import { runMainJob } from '../support/main-job';

test('an assistant renders a chord, and after a restart gets the same bytes', ({ sandbox }) =>
  runMainJob(sandbox));
