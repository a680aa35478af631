import type { Definition } from '@muster/agents';
import { isObject, keysOf, type Json } from '@muster/json';

/** What an agent's file says about tools, under Claude Code's keys. Muster passes it on, and the runtime enforces it. */
export interface ToolSettings {
  /** From `tools`. Null allows every tool that is not disallowed. */
  allowed: string[] | null;
  /** From `disallowedTools`. */
  disallowed: string[];
  permissionMode: string | null;
  hooks: Json;
}

/** A name, and perhaps its arguments, which may hold commas and spaces: `Bash(git add:*, git status)`. */
const TOOL = /[^\s,()]+(\([^()]*\))?/g;

export function toolSettingsOf({ metadata }: Definition): ToolSettings {
  // People also write the keys as a skill or a command has them.
  const { tools = metadata['allowed-tools'], disallowedTools = metadata['disallowed-tools'] } = metadata;
  const { permissionMode, hooks = null } = metadata;
  // OpenCode turns tools off with a map, such as `write: false`, and leaves the others on.
  const turnedOff = isObject(tools) ? keysOf(tools).filter((name) => tools[name] === false) : [];
  return {
    allowed: typeof tools === 'string' && /^(\*|all( tools)?)$/i.test(tools) ? null : toolList(tools),
    disallowed: [...(toolList(disallowedTools) ?? []), ...turnedOff],
    permissionMode: typeof permissionMode === 'string' ? permissionMode : null,
    hooks,
  };
}

/** The agent's `modelId`, or else the `model` of its file. */
export function modelIdOf({ modelId, metadata: { model } }: Definition): string | null {
  return modelId ?? (typeof model === 'string' && model !== 'inherit' ? model : null);
}

function toolList(value: Json | undefined): string[] | null {
  if (typeof value === 'string') return value.match(TOOL) ?? [];
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : null;
}
