// The tools, resources and prompts that the suite calls by name. One definition serves both eras.
import { EventEmitter } from 'node:events';
import { setTimeout as pause } from 'node:timers/promises';
import { fromJsonSchema, McpServer, ResourceTemplate } from '@modelcontextprotocol/server';
import { askingPrompt, askingTools, requestState } from './asking.js';
import { audio, image, resource, said, strings, text, userSays } from './content.js';
import { tasks, taskTools } from './tasks.js';

const STEP_MS = 50;
/** Long enough for a gateway to answer with a stream of its own. */
const SLOW_MS = 1500;

/** Emits `tools` or `prompts` when that list has changed. */
export const changes = new EventEmitter().setMaxListeners(0);
const hasExtra = { tools: false, prompts: false };

function toggleExtra(list) {
  hasExtra[list] = !hasExtra[list];
  changes.emit(list);
  return said(`The list of ${list} has changed.`);
}

async function inSteps(steps, send) {
  for (const step of steps) {
    await send(step);
    await pause(STEP_MS);
  }
  return said('Done.');
}

const log = (_, { mcpReq }) => inSteps(['started', 'working', 'finished'], (line) => mcpReq.log('info', line));

function progress(_, { mcpReq }) {
  const progressToken = mcpReq._meta?.progressToken;
  return inSteps(progressToken === undefined ? [] : [0, 50, 100], (progress) =>
    mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress, total: 100 } }),
  );
}

async function hangUp(_, { http }) {
  await pause(STEP_MS);
  http?.closeSSE?.();
  await pause(SLOW_MS);
  return said('Answered after the stream was closed.');
}

const CONTACT = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  $defs: { address: { $anchor: 'postal', type: 'object', properties: { city: { type: 'string' } } } },
  properties: { address: { $ref: '#/$defs/address' }, urgent: { type: 'boolean' }, phone: { type: 'string' } },
  allOf: [{ anyOf: [{ required: ['phone'] }, { required: ['address'] }] }],
  if: { required: ['urgent'] },
  then: { required: ['phone'] },
  else: { required: ['address'] },
  additionalProperties: false,
};

const REGION = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };

/** Each is a handler, or a schema and a handler. */
const tools = {
  test_simple_text: () => said('Plain text.'),
  test_image_content: () => ({ content: [image] }),
  test_audio_content: () => ({ content: [audio] }),
  test_embedded_resource: () => ({ content: [resource('test://embedded-resource')] }),
  test_multiple_content_types: () => ({ content: [text('Three kinds.'), image, resource('test://mixed')] }),
  test_error_handling: () => ({ ...said('This tool always fails.'), isError: true }),
  test_tool_with_logging: log,
  test_logging_tool: (_, { mcpReq }) => mcpReq.log('info', 'working').then(() => said('Done.')),
  test_tool_with_progress: progress,
  test_reconnection: hangUp,
  test_trigger_tool_change: () => toggleExtra('tools'),
  test_trigger_prompt_change: () => toggleExtra('prompts'),
  test_custom_header: [REGION, ({ region }) => said(`Region ${region}.`)],
  json_schema_2020_12_tool: [CONTACT, () => said('Valid.')],
  ...askingTools,
  ...taskTools,
};

const prompts = {
  test_simple_prompt: () => userSays(text('A plain prompt.')),
  test_prompt_with_arguments: [strings('arg1', 'arg2'), ({ arg1, arg2 }) => userSays(text(`${arg1} and ${arg2}`))],
  test_prompt_with_embedded_resource: [strings('resourceUri'), ({ resourceUri }) => userSays(resource(resourceUri))],
  test_prompt_with_image: () => userSays(image, text('Describe it.')),
  test_input_required_result_prompt: askingPrompt,
};

const resources = {
  'test://static-text': { mimeType: 'text/plain', text: 'Static text.' },
  'test://static-binary': { mimeType: image.mimeType, blob: image.data },
  'test://watched-resource': { mimeType: 'text/plain', text: 'Watched.' },
};

// Compiled once, because a stateless request gets a server of its own.
const NO_ARGUMENTS = fromJsonSchema({ type: 'object' });
const compiled = (table) =>
  Object.entries(table).map(([name, entry]) => ({
    name,
    description: `The suite's ${name}.`,
    schema: Array.isArray(entry) ? fromJsonSchema(entry[0]) : NO_ARGUMENTS,
    handler: Array.isArray(entry) ? entry[1] : entry,
  }));
const compiledTools = compiled(tools);
const compiledPrompts = compiled(prompts);

function build() {
  const capabilities = { logging: {}, completions: {}, resources: { subscribe: true } };
  const options = { capabilities, requestState, extensions: [tasks] };
  const server = new McpServer({ name: 'conformance-fixture', version: '1' }, options);
  for (const { name, description, schema, handler } of compiledTools) {
    server.registerTool(name, { description, inputSchema: schema }, handler);
  }
  for (const { name, description, schema, handler } of compiledPrompts) {
    server.registerPrompt(name, { description, argsSchema: schema }, handler);
  }
  for (const [uri, body] of Object.entries(resources)) {
    server.registerResource(uri, uri, { description: uri }, () => ({ contents: [{ uri, ...body }] }));
  }
  const template = new ResourceTemplate('test://template/{id}/data', { list: undefined });
  server.registerResource('data', template, { description: 'Data by id.' }, (uri, { id }) => ({
    contents: [{ uri: uri.href, mimeType: 'text/plain', text: `Data for ${id}.` }],
  }));
  server.server.setRequestHandler('resources/subscribe', () => ({}));
  server.server.setRequestHandler('resources/unsubscribe', () => ({}));
  server.server.setRequestHandler('completion/complete', ({ params }) => ({
    completion: { values: [`${params.argument.value}ing`] },
  }));
  const extras = {
    tools: server.registerTool('extra', { description: 'Comes and goes.' }, () => said('Here.')),
    prompts: server.registerPrompt('extra', { description: 'Comes and goes.' }, () => userSays(text('Here.'))),
  };
  const follow = (list) => extras[list].update({ enabled: hasExtra[list] });
  Object.keys(extras).forEach(follow);
  return { server, follow };
}

/** A server for one stateless request. */
export const fixture = () => build().server;

/** A server for a session or a stdio connection, which announces changes to its lists. */
export function lastingFixture() {
  const { server, follow } = build();
  const listeners = Object.keys(hasExtra).map((list) => [list, () => follow(list)]);
  listeners.forEach((listener) => changes.on(...listener));
  server.server.onclose = () => listeners.forEach((listener) => changes.off(...listener));
  return server;
}
