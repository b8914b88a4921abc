goal: Write the release notes
expires_in: 1h
steps:
  - {id: read, server: demo, tool: read_file, arguments: {path: {under: .}}}
  - {id: browse, server: demo, tool: fetch_url, arguments: {url: {any: true}}}
  - {id: save, server: demo, tool: write_file, arguments: {path: {equals: NOTES.md}}, max_calls: 1}
