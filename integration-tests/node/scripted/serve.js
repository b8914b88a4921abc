// An MCP server of either era that writes down all that reaches it. Usage: serve.js FOLDER stdio|http [PORT]
//
// FOLDER/tools.json and FOLDER/log.jsonl are as for recording-server.js. FOLDER/script.json may have:
//   protocol: sessions, stateless or sse    prompts, resources, resourceTemplates: its lists
//   pages: {CURSOR: [[TOOL...], NEXT]}      its tools in pages, beginning at the cursor "start"
//   redirect: URL                           where /mcp sends every request, with status 307
//   endpoint: URL                           what the HTTP+SSE transport names for posts
//   hang: NAME                              answer nothing until FOLDER/NAME exists
// calls.js says how a call scripts its answer.
import { serveHttp } from './http.js';
import { record, transport } from './setting.js';
import { serveStdio } from './stdio.js';

record({ started: true });
if (transport === 'stdio') serveStdio();
else serveHttp();
