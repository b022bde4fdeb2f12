import type { Agent } from 'node:http';
import { HttpProxyAgent } from 'http-proxy-agent';
import { HttpsProxyAgent } from 'https-proxy-agent';
import { getProxyForUrl } from 'proxy-from-env';
import { InputError } from '../../core/errors';
import { isOnThisMachine } from './address';

/** The proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` choose. None is used for this machine. */
export function proxyFor(url: URL): { host: string; agent: Agent } | undefined {
  const address = isOnThisMachine(url) ? '' : getProxyForUrl(url.href);
  if (address === '') return undefined;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) {
    throw new InputError(
      'bad-model',
      'The proxy that the environment names is not an http:// or https:// URL.',
      `Mend HTTPS_PROXY, HTTP_PROXY or ALL_PROXY, or add ${url.hostname} to NO_PROXY.`,
    );
  }
  const Proxy = url.protocol === 'https:' ? HttpsProxyAgent : HttpProxyAgent;
  return { host: new URL(address).host, agent: new Proxy(address) };
}
