import { compareTool } from './compare';
import { measureTool } from './measure';
import { reviewChangesTool } from './review-changes';
import type { AgentTool } from './tool';

export const TOOLS: readonly AgentTool[] = [measureTool, compareTool, reviewChangesTool];

/** The editor has one list of tools for all extensions. */
export const editorName = ({ name }: AgentTool): string => `foretrace_${name}`;
