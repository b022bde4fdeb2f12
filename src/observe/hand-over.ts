import type { SiteKind } from '../languages/passes';

/** A stretch of one thread's events, with the moments of its start and end in the order of all tasks. */
interface Task {
  thread: number;
  events: Int32Array;
  start: number;
  end: number;
}

export interface HandOver {
  /** The events that stand for the calling thread's. */
  events: Int32Array;
  /** For each thread that gave some of them: the events that it keeps. */
  left: Map<number, Int32Array>;
}

/**
 * Joins the tasks that other threads ran one after another, if they hold all the target's steps.
 * Null if no thread took such a step, or if the tasks that did overlap.
 */
export function handOver(
  events: Map<number, Int32Array>,
  order: number[],
  kindOf: (site: number) => SiteKind | undefined,
  inTarget: (site: number) => boolean,
): HandOver | null {
  const tasks = [...events]
    .flatMap(([thread, own]) => (thread === 0 ? [] : tasksOf(thread, own, order, kindOf)))
    .sort((a, b) => a.start - b.start);
  const subjects = tasks.filter((task) => task.events.some(inTarget));
  const chosen = subjects.length > 0 && [tasks, subjects].find(isSerial);
  if (!chosen) return null;
  const taken = new Set(chosen);
  const left = [...new Set(chosen.map(({ thread }) => thread))].map((thread) => {
    const others = tasks.filter((task) => task.thread === thread && !taken.has(task));
    return [thread, joined(others)] as const;
  });
  return { events: joined(chosen), left: new Map(left) };
}

/** A thread with no marks is one task, and a task with no place in the order may have run at any later time. */
function tasksOf(
  thread: number,
  events: Int32Array,
  order: number[],
  kindOf: (site: number) => SiteKind | undefined,
): Task[] {
  const moments = (mark: number): number[] => order.flatMap((one, at) => (one === mark ? at : []));
  const [starts, ends] = [moments(thread), moments(-thread)];
  const firsts: number[] = [];
  events.forEach((site, index) => {
    if (index === 0 || kindOf(site) === 'task') firsts.push(index);
  });
  return firsts.map((first, index) => ({
    thread,
    events: events.subarray(first, firsts[index + 1]),
    start: starts[index] ?? order.length,
    end: ends[index] ?? Infinity,
  }));
}

function isSerial(tasks: Task[]): boolean {
  return tasks.slice(1).every(({ thread, start }, index) => {
    const before = tasks[index]!;
    return before.thread === thread || before.end < start;
  });
}

function joined(tasks: Task[]): Int32Array {
  const events = new Int32Array(tasks.reduce((length, task) => length + task.events.length, 0));
  let at = 0;
  for (const task of tasks) {
    events.set(task.events, at);
    at += task.events.length;
  }
  return events;
}
