# yaml-language-server: $schema=./plangate.schema.json
# The stock rules on an OPA server instead of in process. Start that server first:
#   plangate policy export rego
#   opa run --server --addr 127.0.0.1:8181 rego
version: 1

agents:
  builder: {key: "${BUILDER_KEY}", owner: lead}
people:
  lead: {key: "${LEAD_KEY}", roles: [admin, approver, auditor]}

servers:
  files:
    command: npx
    args: [-y, "@modelcontextprotocol/server-filesystem@2026.8.31", "${DOCS:-/srv/docs}"]
    root: "${DOCS:-/srv/docs}"
    attach: first_use
    tools:
      read_text_file: {consequence: read, arguments: {path: read_path}}

policy:
  opa: {url: "${OPA_URL:-http://127.0.0.1:8181}", timeout: 2s}
  plans: optional
  grants:
    - to: ["agent:builder"]
      tools: ["files/read_text_file"]
      paths: {read: ["${DOCS:-/srv/docs}/**"]}
