import type { EditorContext } from './context';
import { register as registerAgents } from './agents/register';
import { register as registerBench } from './bench/register';
import { register as registerCalls } from './calls/register';
import { register as registerCheck } from './check/register';
import { register as registerClassroom } from './classroom/register';
import { register as registerDebug } from './debug/register';
import { register as registerLenses } from './lenses/register';
import { register as registerLive } from './live/register';
import { register as registerModels } from './models/register';
import { register as registerOverlay } from './overlay/register';
import { register as registerPaste } from './paste/register';
import { register as registerReport } from './report/register';
import { register as registerResults } from './results/register';
import { register as registerReview } from './review/register';
import { register as registerStudy } from './study/register';
import { register as registerText } from './text/register';
import { register as registerWelcome } from './welcome/register';

/** Each only registers its commands and providers, and loads the rest on first use. */
export const FEATURES: readonly ((context: EditorContext) => void)[] = [
  registerAgents,
  registerBench,
  registerCalls,
  registerCheck,
  registerClassroom,
  registerDebug,
  registerLenses,
  registerLive,
  registerModels,
  registerOverlay,
  registerPaste,
  registerReport,
  registerResults,
  registerReview,
  registerStudy,
  registerText,
  registerWelcome,
];
