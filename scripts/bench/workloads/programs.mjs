/** Calls that do about a second of real work. */

export function group(count) {
  let latest = {};
  for (let at = 0; at < count; at++) {
    latest = { ...latest, ['k' + (at % 1000)]: at };
  }
  return Object.keys(latest).length;
}

export function primes(below) {
  const found = [];
  for (let number = 2; number < below; number++) {
    let isPrime = true;
    for (let at = 0; at < found.length && found[at] * found[at] <= number; at++) {
      if (number % found[at] === 0) {
        isPrime = false;
        break;
      }
    }
    if (isPrime) found.push(number);
  }
  return found.length;
}

export async function nap(seconds) {
  await new Promise((wake) => globalThis.setTimeout(wake, seconds * 1000));
}
