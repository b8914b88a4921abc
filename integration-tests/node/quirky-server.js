// A server of revision 2025-11-25 with one quirk: node quirky-server.js QUIRK FOLDER
// It notes each start and each method that it gets in FOLDER/log. The tool `work` answers with its argument `reply`.
import fs from 'node:fs';
import http from 'node:http';
import readline from 'node:readline';

const [quirk, folder] = process.argv.slice(2);
const note = (text) => fs.appendFileSync(`${folder}/log`, `${text}\n`);
const changed = { method: 'notifications/tools/list_changed' };
let busy = false;

function initialize() {
  if (quirk === 'locking') return { error: { code: -32601, message: 'Only the stateless revision is served.' } };
  const capabilities = { tools: { listChanged: true }, resources: { subscribe: true } };
  return { result: { protocolVersion: '2025-11-25', capabilities, serverInfo: { name: quirk, version: '1' } } };
}

function list(send) {
  if (quirk === 'restless') send(changed);
  if (busy) return { error: { code: -32603, message: 'Busy.' } };
  return { result: { tools: quirk === 'toolless' ? null : [{ name: 'work', inputSchema: { type: 'object' } }] } };
}

async function call({ id, params }, send) {
  if (quirk === 'talkative') {
    console.log(JSON.stringify({ level: 'info', id }));
    console.log(`Handling ${JSON.stringify({ method: 'tools/call', id })}`);
  }
  if (quirk === 'busy') {
    busy = true;
    send(changed);
  }
  await new Promise((resolve) => setTimeout(resolve, params.arguments.millis ?? 0));
  busy = false;
  return params.arguments.reply ?? { result: { content: [{ type: 'text', text: 'done' }] } };
}

async function answer(message, send) {
  switch (message.method) {
    case 'initialize':
      return initialize();
    case 'server/discover':
      return quirk === 'locking'
        ? { result: { supportedVersions: ['2026-07-28'], capabilities: { tools: {} } } }
        : { error: { code: -32601, message: 'Unknown method.' } };
    case 'tools/list':
      return list(send);
    case 'tools/call':
      return call(message, send);
    case 'resources/subscribe':
      return quirk === 'fragile' ? process.exit(1) : { result: {} };
    default:
      if (quirk === 'stalling') await new Promise(() => {});
      return { result: { resources: [{ uri: 'demo://one', name: 'one' }] } };
  }
}

async function take(message, write) {
  const send = (part) => write(JSON.stringify({ jsonrpc: '2.0', ...part }));
  note(message.method);
  if (message.id !== undefined) send({ id: message.id, ...(await answer(message, send)) });
}

function holdLock() {
  try {
    fs.writeFileSync(`${folder}/lock`, '', { flag: 'wx' });
  } catch {
    note('locked out');
    process.exit(1);
  }
  process.on('exit', () => fs.rmSync(`${folder}/lock`));
  process.on('SIGTERM', () => process.exit(0));
  setInterval(() => {}, 1000);
}

// It gives no session id, and ends no response but a request's.
async function serve(request, response) {
  if (request.method !== 'POST') return;
  const message = JSON.parse(Buffer.concat(await request.toArray()));
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  await take(message, (text) => response.end(`data: ${text}\n\n`));
}

note('start');
if (quirk === 'locking') holdLock();
if (quirk === 'endless') {
  const server = http.createServer(serve).listen(0, '127.0.0.1', () => console.log(server.address().port));
} else {
  readline.createInterface({ input: process.stdin }).on('line', (line) => take(JSON.parse(line), console.log));
}
