// A real client on stdio, driven by a test. Usage: stdio-host.js sessions|stateless SERVER_ENTRY_AS_JSON
// Each line of input is a call, {name, arguments}. Each line of output is an event, a result or an error.
import { createInterface } from 'node:readline';

const [era, entry] = process.argv.slice(2);
const print = (value) => console.log(JSON.stringify(value));
const info = { name: 'stdio-host', version: '1' };

async function withSessions() {
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js');
  const { StdioClientTransport } = await import('@modelcontextprotocol/sdk/client/stdio.js');
  return [new Client(info), new StdioClientTransport(JSON.parse(entry))];
}

async function stateless() {
  const { Client } = await import('@modelcontextprotocol/client');
  const { StdioClientTransport } = await import('@modelcontextprotocol/client/stdio');
  const options = { versionNegotiation: { mode: { pin: '2026-07-28' } } };
  return [new Client(info, options), new StdioClientTransport(JSON.parse(entry))];
}

const [client, transport] = await (era === 'sessions' ? withSessions() : stateless());
client.fallbackNotificationHandler = async ({ method }) => console.error(`heard ${method}`);
client.onerror = (error) => console.error(`protocol error: ${error.message}`);
try {
  await client.connect(transport);
  if (era === 'stateless') await client.listen({ toolsListChanged: true });
  print({ connected: transport.pid });
  for await (const line of createInterface({ input: process.stdin })) {
    if (!line) break;
    print(await client.callTool(JSON.parse(line)).catch((error) => ({ error: error.message })));
  }
} catch (error) {
  print({ error: error.message });
}
await client.close();
process.exit(0);
