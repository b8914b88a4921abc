// A host on the TypeScript SDK. Usage: sdk-host.js URL KEY
// Reads {method, params} lines, where method is listTools or callTool, and prints each outcome as a JSON-RPC response.
import { createInterface } from 'node:readline';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';

const [url, key] = process.argv.slice(2);
const client = new Client({ name: 'typescript-host', version: '1' });
await client.connect(
  new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers: { Authorization: `Bearer ${key}` } } }),
);

for await (const line of createInterface({ input: process.stdin })) {
  const { method, params } = JSON.parse(line);
  const outcome = await client[method](params).then(
    (result) => ({ result }),
    ({ code, message }) => ({ error: { code, message } }),
  );
  console.log(JSON.stringify(outcome));
}
await client.close();
