// Takes steps with a TypeScript client, and prints what came of each. Usage: host.js sdk|client FILE
//
// FILE holds `steps` (see Step.java) and `target`: {url, key} or {command, args, env}, with the host's `root` and `form`.
import { readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';

const POLL_MS = 20;
const HEARING_MS = 20_000;
const INFO = { name: 'parity', version: '1' };
const CAPABILITIES = { sampling: {}, elicitation: { form: {}, url: {} }, roots: { listChanged: true } };

const [kind, file] = process.argv.slice(2);
const { target, steps } = JSON.parse(readFileSync(file, 'utf8'));

const heard = [];
const hear = ({ method, params }) => void heard.push({ method, params });
const answers = {
  'sampling/createMessage': () => ({ role: 'assistant', model: 'none', content: { type: 'text', text: 'Sampled.' } }),
  'elicitation/create': ({ mode }) => ({ action: 'accept', ...(mode !== 'url' && { content: target.form }) }),
  'roots/list': () => ({ roots: [{ uri: target.root, name: 'work' }] }),
};

const answer = async (request) => {
  hear(request);
  return answers[request.method](request.params);
};

function transport({ StreamableHTTPClientTransport }, { StdioClientTransport }) {
  if (!target.url) return new StdioClientTransport(target);
  const requestInit = { headers: { Authorization: `Bearer ${target.key}` } };
  return new StreamableHTTPClientTransport(new URL(target.url), { requestInit });
}

const METHODS = {
  'tools/list': 'listTools',
  'resources/list': 'listResources',
  'resources/templates/list': 'listResourceTemplates',
  'resources/read': 'readResource',
  'resources/subscribe': 'subscribeResource',
  'resources/unsubscribe': 'unsubscribeResource',
  'prompts/list': 'listPrompts',
  'prompts/get': 'getPrompt',
  'completion/complete': 'complete',
  'tools/call': 'callTool',
};

const send = (client, method, params) =>
  method === 'logging/setLevel' ? client.setLoggingLevel(params.level) : client[METHODS[method]](params);

/** Version 1: sessions, with tasks in both directions. */
async function sdk() {
  const from = (path) => import(`@modelcontextprotocol/sdk/${path}.js`);
  const { Client } = await from('client/index');
  const { InMemoryTaskStore } = await from('experimental/tasks/stores/in-memory');
  const types = await from('types');
  const tasks = { requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } };
  const client = new Client(INFO, { capabilities: { ...CAPABILITIES, tasks }, taskStore: new InMemoryTaskStore() });
  for (const schema of [types.CreateMessageRequestSchema, types.ElicitRequestSchema, types.ListRootsRequestSchema]) {
    client.setRequestHandler(schema, async (request, { taskStore }) => {
      if (!request.params?.task) return answer(request);
      const task = { ...(await taskStore.createTask({})) };
      await taskStore.storeTaskResult(task.taskId, 'completed', await answer(request));
      return { task };
    });
  }
  await client.connect(transport(await from('client/streamableHttp'), await from('client/stdio')));
  let taskId;
  async function take(method, params) {
    if (method.startsWith('tasks/')) return client.request({ method, params: { ...params, taskId } }, types.ResultSchema);
    if (!params.task) return send(client, method, params);
    const created = await client.request({ method, params }, types.CreateTaskResultSchema);
    taskId = created.task.taskId;
    return created;
  }
  return { client, take, era: 'legacy' };
}

/** Version 2: stateless where the other side is. A level then goes with each call, and a subscription is a stream. */
async function client() {
  const http = await import('@modelcontextprotocol/client');
  const client = new http.Client(INFO, { capabilities: CAPABILITIES, versionNegotiation: { mode: 'auto' } });
  Object.keys(answers).forEach((method) => client.setRequestHandler(method, answer));
  await client.connect(transport(http, await import('@modelcontextprotocol/client/stdio')));
  const era = client.getProtocolEra();
  let level, subscription;
  async function takeStateless(method, params) {
    if (method === 'logging/setLevel') level = { [http.LOG_LEVEL_META_KEY]: params.level };
    else if (method === 'resources/subscribe') subscription = await client.listen({ resourceSubscriptions: [params.uri] });
    else if (method === 'resources/unsubscribe') await subscription.close();
    else return send(client, method, { ...params, _meta: { ...params._meta, ...level } });
    return {};
  }
  return { client, era, take: era === 'modern' ? takeStateless : (method, params) => send(client, method, params) };
}

async function awaitHearing({ hears, times }) {
  const matching = () => heard.filter((message) => new RegExp(hears).test(JSON.stringify(message)));
  const deadline = Date.now() + HEARING_MS;
  while (matching().length < times && Date.now() < deadline) await pause(POLL_MS);
  return matching();
}

const host = await { sdk, client }[kind]();
host.client.removeNotificationHandler('notifications/progress');
host.client.fallbackNotificationHandler = async (notification) => hear(notification);

const outcomes = [];
for (const step of steps) {
  heard.length = 0;
  const outcome = await host.take(step.method, step.params).then(
    (result) => ({ result }),
    ({ code, message, data }) => ({ error: { code, message, data } }),
  );
  outcomes.push({ ...outcome, heard: step.hears ? await awaitHearing(step) : [] });
}
console.log(JSON.stringify({ era: host.era, outcomes }));
await host.client.transport.terminateSession?.();
await host.client.close();
