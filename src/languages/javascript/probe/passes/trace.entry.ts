import childProcess from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { before } from '../builtins';
import { COUNTER } from '../load/sources';
import { measure } from '../measure';
import { untriedNote } from '../runners/versions';
import { newEventBuffer, rescueEvents, rescueHits, type EventBuffer } from '../trace/event-buffer';
import { EventLog } from '../trace/event-log';
import { UnseenWatch } from '../trace/unseen';
import { describe } from '../values/describe';

measure<'trace'>('steps', ({ request, channel, watchdog, counters }) => {
  const buffers: EventBuffer[] = [];
  const newBuffer = (thread: number): EventBuffer => {
    const buffer = newEventBuffer(request.dir, thread, request.options.maxSteps);
    buffers.push(buffer);
    watchdog.give({ rescue: buffer, request });
    return buffer;
  };
  const log = new EventLog(newBuffer(0), channel);
  const unseen = new UnseenWatch(channel, counters);
  const untried = untriedNote('node', process.versions.node);
  if (untried) channel.send(untried);
  let running = false;
  let startedChild = false;

  const noteChild = (): void => {
    if (!running || startedChild) return;
    startedChild = true;
    const text = 'The call started another process. What ran there is not traced.';
    channel.send({ type: 'note', code: 'child-process', text });
  };
  subscribe('child_process', noteChild);
  before(childProcess, ['spawnSync', 'execSync', 'execFileSync'], noteChild);
  before(process, ['abort', 'kill', 'reallyExit'], () => log.finish());

  const setRunning = (on: boolean): void => {
    running = on;
    Atomics.store(counters, COUNTER.running, Number(on));
    log.setRecording(on);
  };
  return {
    step: log.record,
    loaded(unit) {
      log.add(unit);
      unseen.add(unit);
    },
    gaveText: (text, site) => unseen.gaveText(text, site),
    importing: (active) => log.setRecording(running && !active),
    threadEvents: () => newBuffer(Atomics.add(counters, COUNTER.threads, 1) + 1),
    entered(name, parameters, values) {
      log.target = name;
      const given = parameters.map((parameter, at) => {
        const { value, cut } = describe(values[at]);
        return { name: parameter, value, cut };
      });
      channel.send({ type: 'entered', function: name, arguments: given });
    },
    begin() {
      unseen.begin();
      setRunning(true);
    },
    end: () => setRunning(false),
    report() {
      log.finish();
      for (const buffer of buffers.slice(1)) {
        rescueEvents(buffer);
        rescueHits(buffer, channel);
      }
      unseen.report();
    },
  };
});
