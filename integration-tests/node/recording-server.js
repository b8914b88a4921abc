// An MCP server that writes down all that reaches it. Usage: recording-server.js FOLDER stdio|http [PORT]
//
// FOLDER/tools.json is its list of tools, and a change to it is announced. FOLDER/log.jsonl is its log.
// Any call succeeds, after the directions in its argument `then`, in this order:
//   stray: TEXT   print TEXT on stdout      progress: N   send N progress notifications
//   wait: NAME    wait for FOLDER/NAME      crash: true   exit without an answer
//   fail: true    answer with isError       bytes: N      answer with N characters
//   raw: JSON     answer with exactly this text as the result
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { setTimeout as pause } from 'node:timers/promises';

const POLL_MS = 20;
const [folder, transport, port] = process.argv.slice(2);

const record = (entry) => appendFileSync(join(folder, 'log.jsonl'), JSON.stringify({ pid: process.pid, ...entry }) + '\n');
const tools = () => readFileSync(join(folder, 'tools.json'), 'utf8');
const notification = (method, params) => JSON.stringify({ jsonrpc: '2.0', method, params });
const textResult = (text, isError) => JSON.stringify({ content: [{ type: 'text', text }], isError });

async function call({ name, arguments: { then = {} } = {}, _meta = {} }, send) {
  if (then.stray) console.log(then.stray);
  for (let progress = 1; progress <= then.progress; progress++) {
    send(notification('notifications/progress', { progressToken: _meta.progressToken, progress }));
  }
  while (then.wait && !existsSync(join(folder, then.wait))) await pause(POLL_MS);
  if (then.crash) process.exit(1);
  return then.raw ?? textResult(then.bytes ? 'x'.repeat(then.bytes) : `ran ${name}`, then.fail);
}

// Results are text, so that a test can ask for numbers that JavaScript would round.
async function answer({ id, method, params }, send) {
  let result = '{}';
  if (method === 'initialize') {
    result = JSON.stringify({
      protocolVersion: params.protocolVersion,
      capabilities: { tools: { listChanged: true }, resources: {}, prompts: {} },
      serverInfo: { name: 'recording', version: '1' },
    });
  } else if (method === 'tools/list') {
    result = `{"tools":${tools()}}`;
  } else if (method === 'tools/call') {
    result = await call(params, send);
  }
  return `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${result}}`;
}

const isRequest = (message) => message.method !== undefined && message.id !== undefined;

function announceChanges(send) {
  let known = tools();
  return setInterval(() => {
    if (known !== (known = tools())) send(notification('notifications/tools/list_changed'));
  }, POLL_MS);
}

function serveStdio() {
  const send = (message) => process.stdout.write(message + '\n');
  announceChanges(send);
  const lines = createInterface({ input: process.stdin });
  lines.on('line', async (raw) => {
    record({ raw });
    const message = JSON.parse(raw);
    if (isRequest(message)) send(await answer(message, send));
  });
  if (process.env.STUBBORN) {
    // Neither this process nor its child ends for anything less than SIGKILL.
    process.on('SIGTERM', () => {});
    const child = spawn(process.execPath, ['-e', 'process.on("SIGTERM", () => {}); setTimeout(() => {}, 300_000)'], { stdio: 'ignore' });
    record({ child: child.pid });
  } else {
    lines.on('close', () => process.exit(0));
  }
}

function serveHttp() {
  const server = createServer(async (request, response) => {
    const raw = await text(request).catch(() => '');
    record({ http: request.method, headers: request.headers, raw: raw || undefined });
    const openStream = () => response.headersSent || response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
    const send = (message) => {
      openStream();
      response.write(`data: ${message}\n\n`);
    };
    if (request.method === 'GET') {
      openStream();
      const timer = announceChanges(send);
      return response.on('close', () => clearInterval(timer));
    }
    const message = JSON.parse(raw || '{}');
    if (!isRequest(message)) return response.writeHead(202).end();
    if (message.method === 'initialize') response.setHeader('mcp-session-id', randomUUID());
    const reply = await answer(message, send);
    if (response.headersSent) return response.end(`data: ${reply}\n\n`);
    response.setHeader('content-type', 'application/json').end(reply);
  });
  server.keepAliveTimeout = 0;
  server.listen(Number(port), '127.0.0.1', () => console.log(server.address().port));
  process.stdin.on('close', () => process.exit(0)).resume();
}

record({ env: process.env, argv: process.argv });
if (transport === 'stdio') serveStdio();
else serveHttp();
