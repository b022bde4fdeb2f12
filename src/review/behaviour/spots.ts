import type { Value } from '../../languages/trial';
import type { Both } from '../format';

/** A place in both versions' values. */
export interface Spot extends Both<Value> {
  parent: Spot | null;
  /** A root's name, or what continues the parent's expression. Null inside a set. */
  step: string | null;
  /** How many steps ago a private field was entered; 0 if none was. */
  hidden: number;
  /** Inside an unchangeable object that one version reuses, where sharing means nothing. */
  interned: boolean;
  /** Inside an array of floats that have under 64 bits: how far they may differ. */
  rounding?: number;
}

export const rootSpot = (name: string, values: Both<Value>): Spot => ({
  ...values,
  parent: null,
  step: name,
  hidden: 0,
  interned: false,
});

export function lineage(spot: Spot): Spot[] {
  const spots: Spot[] = [];
  for (let at: Spot | null = spot; at; at = at.parent) spots.push(at);
  return spots.reverse();
}

/** As far down towards the spot as an expression can reach. */
export function reachable(spot: Spot): Spot[] {
  const spots = lineage(spot);
  const end = spots.findIndex(({ step }) => step === null);
  return end < 0 ? spots : spots.slice(0, end);
}

export const isReachable = (spot: Spot): boolean => reachable(spot).at(-1) === spot;

export const expressionOf = (spots: Spot[]): string =>
  spots.map(({ step }) => step ?? '[…]').join('');

export const placeOf = (spot: Spot): string => expressionOf(lineage(spot));

/** `result[3].id` and `result[0].id` are one place. */
export const generalPlace = (place: string): string => place.replace(/\[(\d+|…)\]/g, '[]');
