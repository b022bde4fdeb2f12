/**
 * With `NODE_EXTRA_CA_CERTS` set, Node can take three times as long to start, and the tests start it
 * thousands of times. So the variable is set aside, and put back for whatever downloads.
 */
const [NAME, ASIDE] = ['NODE_EXTRA_CA_CERTS', 'FORETRACE_TEST_CERTS'];

function move(from: string, to: string): boolean {
  if (process.env[from] === undefined) return false;
  process.env[to] = process.env[from];
  delete process.env[from];
  return true;
}

export const setCertificatesAside = (): boolean => move(NAME, ASIDE);

/** Says whether they had been set aside. */
export const restoreCertificates = (): boolean => move(ASIDE, NAME);
