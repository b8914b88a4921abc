// One session's tasks, in the form of its era.
import { released, stateless } from './setting.js';

const TIME = '2026-01-01T00:00:00Z';

export class Tasks {
  #all = new Map();

  start(taskId, result) {
    const task = { status: 'working', result };
    task.done = released(taskId).then(() => task.status === 'working' && (task.status = 'completed'));
    this.#all.set(taskId, task);
    return stateless ? { resultType: 'task', ...this.get(taskId) } : { task: this.get(taskId) };
  }

  get(taskId) {
    const { status, result } = this.#all.get(taskId);
    const common = { taskId, status, createdAt: TIME, lastUpdatedAt: TIME };
    return stateless ? { ...common, ttlMs: 60_000, result: status === 'completed' ? result : undefined } : { ...common, ttl: 60_000 };
  }

  list() {
    return { tasks: [...this.#all.keys()].map((id) => this.get(id)) };
  }

  cancel(taskId) {
    this.#all.get(taskId).status = 'cancelled';
    return stateless ? {} : this.get(taskId);
  }

  async result(taskId) {
    const { done, result } = this.#all.get(taskId);
    await done;
    return { ...result, _meta: { 'io.modelcontextprotocol/related-task': { taskId } } };
  }
}
