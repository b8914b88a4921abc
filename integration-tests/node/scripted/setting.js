// What a scripted server is started with, and the files through which its test talks to it.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

export const [folder, transport, port] = process.argv.slice(2);

const read = (name) => JSON.parse(readFileSync(join(folder, name), 'utf8'));

export const script = read('script.json');
export const stateless = script.protocol === 'stateless';
export const tools = () => read('tools.json');
export const record = (entry) => appendFileSync(join(folder, 'log.jsonl'), JSON.stringify({ pid: process.pid, ...entry }) + '\n');

export async function released(name) {
  while (name && !existsSync(join(folder, name))) await pause(20);
}
