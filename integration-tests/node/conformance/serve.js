// Serves the fixture that the official conformance suite expects. Usage: serve.js stdio|http both|sessions|stateless
// Over HTTP it listens on a free loopback port and prints its URL.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { localhostHostValidation, localhostOriginValidation, toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, isLegacyRequest, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { changes, fixture, lastingFixture } from './fixture.js';

const RETRY_MS = 100;
const [transport, eras] = process.argv.slice(2);

/** One session's events, numbered by position, so that a closed stream can be resumed. */
function eventStore() {
  const events = [];
  return {
    storeEvent: async (stream, message) => String(events.push({ stream, message }) - 1),
    async replayEventsAfter(lastId, { send }) {
      const { stream } = events[lastId];
      for (let id = Number(lastId) + 1; id < events.length; id++) {
        if (events[id].stream === stream) await send(String(id), events[id].message);
      }
      return stream;
    },
  };
}

function sessionHandler() {
  const sessions = new Map();
  return async (request) => {
    const id = request.headers.get('mcp-session-id');
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response(null, { status: 404 });
    const session = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      eventStore: eventStore(),
      retryInterval: RETRY_MS,
      onsessioninitialized: (id) => sessions.set(id, session),
      onsessionclosed: (id) => sessions.delete(id),
    });
    const server = lastingFixture();
    await server.connect(session);
    const response = await session.handleRequest(request);
    if (!session.sessionId) await server.close();
    return response;
  };
}

function statelessHandler() {
  const handler = createMcpHandler(fixture, { legacy: 'reject' });
  changes.on('tools', () => handler.notify.toolsChanged());
  changes.on('prompts', () => handler.notify.promptsChanged());
  return handler.fetch;
}

function serveHttp() {
  const sessions = sessionHandler();
  const stateless = statelessHandler();
  const both = async (request) => ((await isLegacyRequest(request)) ? sessions : stateless)(request);
  const handle = toNodeHandler({ fetch: { both, sessions, stateless }[eras] });
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const listener = createServer((request, response) => {
    if (guards.every((passes) => passes(request, response))) handle(request, response);
  });
  listener.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${listener.address().port}/mcp`));
}

if (transport === 'http') serveHttp();
else if (eras === 'sessions') await lastingFixture().connect(new StdioServerTransport());
else serveStdio(lastingFixture, { legacy: eras === 'both' ? 'serve' : 'reject' });
