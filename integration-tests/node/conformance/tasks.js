// Tools for the scenarios of the tasks extension, which the suite runs but does not score.
import { setTimeout as pause } from 'node:timers/promises';
import { acceptedContent, inputRequired, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { declaresTasksExtension, InMemoryTaskStore, TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { confirm, name } from './asking.js';
import { said, strings } from './content.js';

/** The suite asks for seconds only so that a task outlasts its next request. */
const MS_PER_SECOND = 250;

const store = new InMemoryTaskStore();
export const tasks = new TasksExtension(store, { defaultPollIntervalMs: 100 });

async function start(context, work) {
  const task = await tasks.create(context);
  const handle = store.handle(task.taskId);
  work(handle)
    .then((result) => handle.complete(result))
    .catch(({ message }) => handle.signal.aborted || handle.fail({ code: ProtocolErrorCode.InternalError, message }));
  return task;
}

const asTask = (work) => (_, context) => start(context, work);
const askingTask = (requests) => asTask(async (handle) => said(JSON.stringify(await handle.requireInput(requests))));

function compute({ seconds = 0 }, context) {
  const work = ({ signal }) => pause(seconds * MS_PER_SECOND, said('Computed.'), { signal });
  return declaresTasksExtension(context) ? start(context, work) : said('Computed.');
}

function askThenStart(_, context) {
  const answer = acceptedContent(context.mcpReq.inputResponses, 'user_name');
  if (!answer) return inputRequired({ inputRequests: { user_name: name } });
  return start(context, async () => said(`Hello, ${answer.name}!`));
}

export const taskTools = {
  greet: [strings('name'), ({ name }) => said(`Hello, ${name}!`)],
  slow_compute: compute,
  failing_job: asTask(async () => ({ ...said('The job failed.'), isError: true })),
  protocol_error_job: asTask(() => Promise.reject(new Error('The job broke.'))),
  confirm_delete: askingTask({ confirm }),
  multi_input: askingTask({ name, confirm }),
  test_tool_with_task: askThenStart,
};
