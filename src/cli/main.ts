import { reportFailure } from './exit';
import { createProgram } from './program';

// `foretrace … | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

createProgram().parseAsync().catch(reportFailure);
