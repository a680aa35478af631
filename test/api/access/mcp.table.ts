export const ACCESS = { 'POST /mcp': 'agent' };

export const BODIES = { 'POST /mcp': { jsonrpc: '2.0', id: 1, method: 'tools/list' } };
