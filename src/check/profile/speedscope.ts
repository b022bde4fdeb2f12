/** The format of https://www.speedscope.app/file-format-schema.json. Its lines count from 1. */
import type { CallTree } from '../../core/actual';
import { sum } from '../../core/numbers';
import type { Run } from '../../core/run';
import { inDrawingOrder } from '../../core/stacks';
import { shortCall } from '../report/call';
import { fileOf } from './paths';

export function speedscopeOf(run: Run, tree: CallTree): object {
  const stacks: number[][] = [];
  for (const { parent, frame } of tree.nodes)
    stacks.push([...(parent === null ? [] : stacks[parent]!), frame]);
  const sampled = inDrawingOrder(tree).filter((node) => tree.nodes[node]!.seconds > 0);
  const weights = sampled.map((node) => tree.nodes[node]!.seconds);
  const name = shortCall(run.target, 80);
  return {
    $schema: 'https://www.speedscope.app/file-format-schema.json',
    exporter: 'Foretrace',
    name,
    shared: {
      frames: tree.frames.map((frame) => ({
        name: frame.name,
        ...(frame.file !== '' && { file: fileOf(run, frame), line: frame.line }),
      })),
    },
    profiles: [
      {
        type: 'sampled',
        name,
        unit: 'seconds',
        startValue: 0,
        endValue: sum(weights),
        samples: sampled.map((node) => stacks[node]),
        weights,
      },
    ],
  };
}
