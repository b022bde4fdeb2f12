/** Calls of known size. Each comment gives it, in MB. */
const { execFileSync, fork } = require('node:child_process');
const { scryptSync } = require('node:crypto');
const { once } = require('node:events');
const { Worker } = require('node:worker_threads');
const zlib = require('node:zlib');

const inWorker = (code) =>
  once(
    new Worker(`require('worker_threads').parentPort.postMessage(${code})`, { eval: true }),
    'message',
  );

// 80
function worker() {
  return inWorker('new Array(1e7).fill(1).length');
}

// 160: V8 copies the array when it first gets a fraction
function workerOfFractions() {
  return inWorker('new Array(1e7).fill(1.5).length');
}

// 200
function twoWorkers() {
  const hold =
    '(b => (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1000), b.length))(Buffer.alloc(1e8, 1))';
  return Promise.all([inWorker(hold), inWorker(hold)]);
}

// 105
function webAssembly() {
  return new Uint8Array(new WebAssembly.Memory({ initial: 1600 }).buffer).fill(1).length;
}

// 134
function scrypt() {
  return scryptSync('word', 'salt', 8, { N: 2 ** 17, maxmem: 2e8 }).length;
}

const packed = zlib.gzipSync(Buffer.alloc(1e6));
// 200: the chunks, and the buffer that joins them
function gunzip() {
  return zlib.gunzipSync(Buffer.concat(Array(100).fill(packed))).length;
}

// 100
function briefChild() {
  return execFileSync(process.execPath, ['-e', 'Buffer.alloc(1e8, 1)']).length;
}

// 150
async function forkedChild() {
  await once(fork('-e', ['Buffer.alloc(1.5e8, 1)']), 'exit');
}

// 40
function array() {
  return new Array(5e6).fill(0.5).length;
}

// 1
function bufferGarbage() {
  let length = 0;
  for (let turn = 0; turn < 400; turn++) length += Buffer.alloc(1e6, 1).length;
  return length;
}

// 0.8
function arrayGarbage() {
  let length = 0;
  for (let turn = 0; turn < 400; turn++) length += new Array(1e5).fill(turn).length;
  return length;
}
