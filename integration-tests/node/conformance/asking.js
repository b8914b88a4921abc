// Tools that need something from the host. In a session the SDK turns `input_required` into requests of the server's.
import { randomBytes } from 'node:crypto';
import { inspect } from 'node:util';
import {
  CLIENT_CAPABILITIES_META_KEY,
  createRequestStateCodec,
  inputRequired,
  inputResponse,
} from '@modelcontextprotocol/server';
import { said, strings, text, userSays } from './content.js';

const codec = createRequestStateCodec({ key: randomBytes(32) });
export const requestState = { verify: codec.verify };

const form = (requestedSchema, message = 'Please fill this in.') => ({
  method: 'elicitation/create',
  params: { message, requestedSchema },
});
const fields = (properties) => form({ type: 'object', properties });
const sample = (prompt) => inputRequired.createMessage({ ...userSays(text(prompt)), maxTokens: 100 });
const roots = inputRequired.listRoots();
export const name = form(strings('name'));
export const confirm = fields({ ok: { type: 'boolean' } });

const answersTo = (inputRequests, { inputResponses }) =>
  Object.keys(inputRequests).map((key) => inputResponse(inputResponses, key));
/** The SDK orders keys differently in each era. */
const spelled = (answers) => inspect(answers, { sorted: true, depth: null, breakLength: Infinity, compact: true });
const isWhole = (answers) => answers.every(({ kind }) => kind !== 'missing');

/** Asks until every request is answered, then repeats the answers, so that a lost one shows. */
function ask(inputRequests, { mcpReq }, result = said) {
  const answers = answersTo(inputRequests, mcpReq);
  return isWhole(answers) ? result(spelled(answers)) : inputRequired({ inputRequests });
}

const asking = (inputRequests) => (_, context) => ask(inputRequests, context);

/** Asks round by round, and keeps the answers so far in signed state. */
const askingInRounds = (...rounds) => async (_, { mcpReq }) => {
  const done = mcpReq.requestState() ?? [];
  const answers = answersTo(rounds[done.length], mcpReq);
  if (mcpReq.requestState() && isWhole(answers)) done.push(answers);
  if (done.length === rounds.length) return said(`state-ok ${spelled(done)}`);
  return inputRequired({ inputRequests: rounds[done.length], requestState: await codec.mint(done) });
};

function askWhatTheHostOffers(_, context) {
  const offered = context.mcpReq.envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? { sampling: {} };
  return ask(offered.elicitation ? { name } : { greeting: sample('Say hello.') }, context);
}

const DEFAULTS = {
  name: { type: 'string', default: 'John Doe' },
  age: { type: 'integer', default: 30 },
  score: { type: 'number', default: 95.5 },
  status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
  verified: { type: 'boolean', default: true },
};

const untitled = { type: 'string', enum: ['option1', 'option2'] };
const titled = ['value1', 'value2'].map((value) => ({ const: value, title: value.toUpperCase() }));
const ENUMS = {
  untitledSingle: untitled,
  titledSingle: { type: 'string', oneOf: titled },
  legacyEnum: { type: 'string', enum: ['opt1', 'opt2'], enumNames: ['One', 'Two'] },
  untitledMulti: { type: 'array', items: untitled },
  titledMulti: { type: 'array', items: { anyOf: titled } },
};

export const askingTools = {
  test_sampling: [strings('prompt'), ({ prompt }, context) => ask({ reply: sample(prompt) }, context)],
  test_elicitation: [
    strings('message'),
    ({ message }, context) => ask({ user: form(strings('username', 'email'), message) }, context),
  ],
  test_elicitation_sep1034_defaults: asking({ defaults: fields(DEFAULTS) }),
  test_elicitation_sep1330_enums: asking({ enums: fields(ENUMS) }),
  test_missing_capability: asking({ greeting: sample('Say hello.') }),
  test_streaming_elicitation: asking({ name }),
  test_input_required_result_elicitation: asking({ user_name: name }),
  test_input_required_result_sampling: asking({ capital_question: sample('What is the capital of France?') }),
  test_input_required_result_list_roots: asking({ client_roots: roots }),
  test_input_required_result_capabilities: askWhatTheHostOffers,
  test_input_required_result_request_state: askingInRounds({ confirm }),
  test_input_required_result_tampered_state: askingInRounds({ confirm }),
  test_input_required_result_multiple_inputs: askingInRounds({ name, greeting: sample('Say hello.'), roots }),
  test_input_required_result_multi_round: askingInRounds({ step1: name }, { step2: form(strings('color')) }),
};

export const askingPrompt = (_, context) =>
  ask({ user_context: form(strings('context')) }, context, (answers) => userSays(text(answers)));
