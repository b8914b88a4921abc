# yaml-language-server: $schema=./plangate.schema.json
# The reference filesystem server over stdio. Reads run freely. A write needs a signed plan
# (see plan.json), and may land only under out/.
version: 1
store: {dir: ./state}

agents:
  builder: {key: "${BUILDER_KEY}", groups: [dev], owner: lead}
people:
  lead: {key: "${LEAD_KEY}", roles: [admin, approver, auditor], groups: [leads]}

servers:
  files:
    command: npx
    args: [-y, "@modelcontextprotocol/server-filesystem@2026.8.31", "${DOCS:-/srv/docs}"]
    root: "${DOCS:-/srv/docs}"
    attach: first_use
    tools:
      read_file: {consequence: read, arguments: {path: read_path}}
      read_text_file: {consequence: read, arguments: {path: read_path}}
      read_media_file: {consequence: read, arguments: {path: read_path}}
      read_multiple_files: {consequence: read, blast_radius: collection, arguments: {paths: read_path}}
      get_file_info: {consequence: read, arguments: {path: read_path}}
      list_directory: {consequence: read, output: names, arguments: {path: read_path}}
      list_directory_with_sizes: {consequence: read, output: names, arguments: {path: read_path}}
      directory_tree: {consequence: read, blast_radius: collection, output: names, arguments: {path: read_path}}
      search_files: {consequence: read, blast_radius: collection, output: names, arguments: {path: read_path}}
      list_allowed_directories: {consequence: read, output: names}
      write_file: {consequence: act, arguments: {path: write_path, content: payload}}
      edit_file: {consequence: act, arguments: {path: write_path, edits: payload, dryRun: gate}}
      create_directory: {consequence: act, arguments: {path: write_path}}
      move_file: {consequence: act, arguments: {source: write_path, destination: write_path}}

policy:
  plans: mutating
  grants:
    - to: ["group:dev"]
      tools: ["files/*"]
      paths: {read: ["${DOCS:-/srv/docs}/**"], write: ["${DOCS:-/srv/docs}/out/**"]}
      approvers: ["group:leads"]
  deny:
    paths: ["**/.env", "**/.env.*", "**/.ssh/**"]
