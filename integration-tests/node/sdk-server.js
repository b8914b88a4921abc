// A Streamable HTTP server on the TypeScript SDK, on a free loopback port, which it prints first.
// Then it prints one JSON line for each event. POST /forget drops every session.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js';

const sessions = new Map();
const report = (event) => console.log(JSON.stringify(event));

async function call({ params: { name, arguments: { tag }, _meta } }, { sessionId, sendNotification, signal }) {
  report({ event: 'call', tag, session: sessionId });
  if (name === 'count') {
    for (const progress of [1, 2, 3]) {
      const params = { progressToken: _meta.progressToken, progress, total: 3, message: tag };
      await sendNotification({ method: 'notifications/progress', params });
    }
  } else if (name === 'hang') {
    // The SDK fires this signal only for a cancellation that names the id under which it got the request.
    await once(signal, 'abort');
    report({ event: 'cancelled', tag });
  }
  return { content: [{ type: 'text', text: tag }] };
}

async function newSession() {
  const server = new Server({ name: 'typescript-server', version: '1' }, { capabilities: { tools: {} } });
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: ['echo', 'count', 'hang'].map((name) => ({ name, inputSchema: { type: 'object' } })),
  }));
  server.setRequestHandler(CallToolRequestSchema, call);
  const transport = new StreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => sessions.set(id, transport),
  });
  await server.connect(transport);
  return transport;
}

const http = createServer(async (request, response) => {
  if (request.url === '/forget') {
    sessions.clear();
    return response.end();
  }
  const id = request.headers['mcp-session-id'];
  const transport = id === undefined ? await newSession() : sessions.get(id);
  if (!transport) return response.writeHead(404).end();
  await transport.handleRequest(request, response);
});
http.on('connection', () => report({ event: 'connection' }));
http.listen(0, '127.0.0.1', () => console.log(http.address().port));
process.stdin.on('close', () => process.exit(0)).resume();
