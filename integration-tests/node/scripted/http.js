// Streamable HTTP in both eras, and HTTP+SSE.
import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { Session, encode, isRequest } from './session.js';
import { port, record, script, stateless } from './setting.js';
import { write, writeInPieces } from './write.js';

const sessions = new Map();
const everybody = new Session();
/** For each stream that was cut, by its last event's id: what takes the response that resumes it. */
const resumable = new Map();

class Line {
  constructor(response) {
    this.response = response;
  }

  get gone() {
    return this.response.destroyed;
  }

  open() {
    if (!this.response.headersSent) this.response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    return this;
  }

  send(message) {
    return write(this.open().response, `data: ${encode(message)}\n\n`);
  }

  async cut() {
    const id = randomUUID();
    const resumed = new Promise((resolve) => resumable.set(id, resolve));
    await write(this.open().response, `id: ${id}\nretry: 50\ndata: \n\n`);
    this.response.destroy();
    this.response = await resumed;
    this.open();
  }

  async end(answer, status = 200) {
    const streamed = this.response.headersSent;
    if (!streamed) this.response.writeHead(status, { 'content-type': 'application/json' });
    await writeInPieces(this.response, streamed ? `data: ${answer}\r\n\r\n` : answer, this.pieces);
    this.response.end();
  }
}

function newSession() {
  const id = randomUUID();
  sessions.set(id, new Session());
  return id;
}

function serveStreamable({ method, headers }, message, response) {
  let id = headers['mcp-session-id'];
  if (!stateless && message.method === 'initialize') response.setHeader('mcp-session-id', (id = newSession()));
  const session = stateless ? everybody : sessions.get(id);
  if (!session) return response.writeHead(id ? 404 : 400).end();
  if (method === 'DELETE') {
    sessions.delete(id);
    return response.end();
  }
  if (method === 'GET') {
    const resume = resumable.get(headers['last-event-id']);
    return resume ? resume(response) : (session.between = new Line(response).open());
  }
  if (!isRequest(message)) response.writeHead(202).end();
  response.on('close', () => response.writableEnded || record({ hungUpOn: message.id }));
  session.take(message, new Line(response));
}

function serveOldTransport({ method, url }, message, response) {
  if (method === 'GET') {
    const id = newSession();
    sessions.get(id).between = new Line(response).open();
    return write(response, `event: endpoint\ndata: ${script.endpoint ?? '/messages'}?session=${id}\n\n`);
  }
  const session = sessions.get(url.split('?session=')[1]);
  if (!session) return response.writeHead(405).end();
  response.writeHead(202).end();
  const { between } = session;
  session.take(message, {
    send: (sent) => between.send(sent),
    end(answer) {
      return writeInPieces(between.response, `event: message\ndata: ${answer}\n\n`, this.pieces);
    },
  });
}

export function serveHttp() {
  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => '');
    record({ http: request.method, url: request.url, headers: request.headers, raw: raw || undefined });
    if (script.redirect && request.url === '/mcp') return response.writeHead(307, { location: script.redirect }).end();
    (script.protocol === 'sse' ? serveOldTransport : serveStreamable)(request, JSON.parse(raw || '{}'), response);
  });
  let connections = 0;
  server.on('connection', (socket) => {
    record({ connections: ++connections });
    socket.on('close', () => record({ connections: --connections }));
  });
  server.keepAliveTimeout = 0;
  server.listen(Number(port), '127.0.0.1', () => console.log(server.address().port));
  process.stdin.on('close', () => process.exit(0)).resume();
}
