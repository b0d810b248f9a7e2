import { z } from 'zod';

// The CSP forbids eval and reports zod's attempt at it. This must run before any schema is built.
z.config({ jitless: true });
