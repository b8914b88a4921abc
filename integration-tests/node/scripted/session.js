// The methods, apart from any transport. A stateless server has one session for everybody.
// A line is the way back for one request: `send` takes a message, and `end` the text of the response.
import { ask, call } from './calls.js';
import { record, released, script, stateless, tools } from './setting.js';
import { Tasks } from './tasks.js';

const META = 'io.modelcontextprotocol/';
const UPDATED = 'notifications/resources/updated';
const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  logging: {},
  completions: {},
  ...(stateless ? { extensions: { [META + 'tasks']: {} } } : { tasks: { list: {}, cancel: {}, requests: { tools: { call: {} } } } }),
};

const failure = (code, message) => ({ code, message });
const named = (name) => ({ name, inputSchema: { type: 'object' } });

export const encode = (message) => JSON.stringify({ jsonrpc: '2.0', ...message });
export const isRequest = (message) => message.method !== undefined && message.id !== undefined;

export class Session {
  tasks = new Tasks();
  cancelled = new Set();
  /** The line for what belongs to no request. */
  between;
  #grown = [];
  #subscribed = new Set();
  #listeners = new Map();
  #questions = new Map();

  async take(message, line) {
    if (message.method === undefined) this.#questions.get(message.id)?.(message);
    if (message.method === 'notifications/cancelled') {
      this.#listeners.delete(message.params.requestId);
      this.cancelled.add(message.params.requestId);
    }
    if (!isRequest(message)) return;
    await released(script.hang);
    const { id } = message;
    try {
      const result = await this.#answer(message, line);
      // A result that is text already may hold numbers that JavaScript would round.
      const text = typeof result === 'string' ? result : JSON.stringify({ resultType: stateless ? 'complete' : undefined, ...result });
      await line.end(`{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":${text}}`);
    } catch (error) {
      await line.end(encode({ id, error: failure(error.code ?? -32603, error.message) }), stateless ? 400 : 200);
    }
  }

  ask(request, line) {
    const id = `asked-${this.#questions.size}`;
    const answered = new Promise((resolve) => this.#questions.set(id, resolve));
    line.send({ id, ...request });
    return answered;
  }

  grow(name) {
    this.#grown.push(named(name));
    this.announce({ method: 'notifications/tools/list_changed' });
  }

  announce({ method, params }) {
    if (!stateless && (method !== UPDATED || this.#subscribed.has(params.uri))) this.between?.send({ method, params });
    for (const [id, { wanted, line }] of this.#listeners) {
      if (method === UPDATED ? wanted.resourceSubscriptions?.includes(params.uri) : wanted[method.split('/')[1] + 'ListChanged']) {
        line.send({ method, params: { ...params, _meta: { [META + 'subscriptionId']: id } } });
      }
    }
  }

  #answer({ id, method, params = {} }, line) {
    if (stateless !== (params._meta?.[META + 'protocolVersion'] !== undefined)) throw failure(-32602, 'the wrong era');
    switch (method) {
      case 'initialize':
        return { protocolVersion: script.protocol === 'sse' ? '2024-11-05' : params.protocolVersion, capabilities: CAPABILITIES, serverInfo: { name: 'scripted', version: '1' } };
      case 'server/discover':
        return { supportedVersions: ['2026-07-28'], capabilities: CAPABILITIES };
      case 'subscriptions/listen':
        this.#listeners.set(id, { wanted: params.notifications, line });
        line.send({ method: 'notifications/subscriptions/acknowledged', params: { notifications: params.notifications, _meta: { [META + 'subscriptionId']: id } } });
        params.notifications.resourceSubscriptions?.forEach((subscribed) => record({ subscribed }));
        return new Promise(() => {});
      case 'resources/subscribe':
        this.#subscribed.add(params.uri);
        record({ subscribed: params.uri });
        return {};
      case 'resources/unsubscribe':
        this.#subscribed.delete(params.uri);
        return {};
      case 'tools/list':
        return this.#listTools(params.cursor ?? 'start');
      case 'tools/call':
        return call(id, params, this, line);
      case 'prompts/list':
        return { prompts: script.prompts ?? [] };
      case 'prompts/get':
        return params.arguments?.ask
          ? ask({ ask: JSON.parse(params.arguments.ask) }, params, this, line)
          : { messages: [{ role: 'user', content: { type: 'text', text: params.name } }] };
      case 'resources/list':
        return { resources: script.resources ?? [] };
      case 'resources/templates/list':
        return { resourceTemplates: script.resourceTemplates ?? [] };
      case 'resources/read':
        if (params.uri.endsWith('/missing')) throw failure(stateless ? -32602 : -32002, 'no such resource');
        return { contents: [{ uri: params.uri, text: 'the contents' }], ...(stateless && { ttlMs: 5000, cacheScope: 'public' }) };
      case 'completion/complete':
        return { completion: { values: [params.ref.name ?? params.ref.uri] } };
      case 'tasks/get':
      case 'tasks/cancel':
      case 'tasks/result':
      case 'tasks/list':
        return this.tasks[method.split('/')[1]](params.taskId);
      default:
        return {};
    }
  }

  #listTools(cursor) {
    if (!script.pages) return { tools: [...tools(), ...this.#grown] };
    if (!script.pages[cursor]) throw failure(-32602, 'no such cursor');
    const [names, nextCursor] = script.pages[cursor];
    return { tools: names.map(named), nextCursor };
  }
}
