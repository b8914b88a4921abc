# yaml-language-server: $schema=./plangate.schema.json
# A Streamable HTTP server. The gateway holds its credential, so the agent never sees it.
# An admin approves each tool before it is listed: `plangate tools list`.
version: 1

agents:
  builder: {key: "${BUILDER_KEY}", groups: [dev], owner: lead}
people:
  lead: {key: "${LEAD_KEY}", roles: [admin, approver, auditor]}

servers:
  web:
    url: https://mcp.example.com/mcp
    headers: {Authorization: "Bearer ${WEB_TOKEN}"}
    timeout: 2m
    tools:
      fetch: {consequence: read, arguments: {url: url}}
      send_mail: {consequence: act, outbound: true, arguments: {to: recipient, subject: payload, body: payload}}

policy:
  plans: optional
  grants:
    - to: ["group:dev"]
      tools: ["web/fetch", "web/send_mail"]
      egress: [docs.example.com, "*.example.org"]
      recipients: ["*@example.com"]
