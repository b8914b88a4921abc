# Each case is a policy, or the keys of its one grant, and calls under it as [TOOL, ARGUMENTS, VERDICT, STEP].
# A verdict is "allow", "ask RULE...", "ask once RULE...", "deny CODE..." or "waive CODE...".
# The step is absent for no plan, "loose", or "fixed" when it fixes every argument.
# A lone grant is to everyone for every tool, with `plans: optional` and `ask: []` unless it says otherwise.

omitted lists grant nothing:
  grant: {}
  calls:
    - [read, {path: /srv/a}, deny path_denied]
    - [fetch, {url: "https://example.com"}, deny egress_denied]
    - [mail, {to: a@example.com}, deny egress_denied]
    - [run, {command: ls}, ask commands]
    - [look, {repo: a}, allow]

folders:
  grant: {paths: {read: ["/srv/docs/**"], write: ["/srv/out/**"]}}
  calls:
    - [read, {path: /srv/docs}, allow]
    - [read, {path: /srv/docs2}, deny path_denied]
    - [read, {path: /SRV/docs/a}, deny path_denied]
    - [read, {path: /srv/docs/a/../b}, allow]
    - [read, {path: /srv/docs/../b}, deny path_denied]
    - [read, {path: docs/a}, allow]
    - [read, {path: a}, deny path_denied]
    - [read, {path: /srv/out/a}, allow]
    - [write, {path: /srv/out/a}, allow]
    - [write, {path: /srv/docs/a}, deny path_denied]
    - [read, {path: [/srv/docs/a, /srv/docs/b]}, allow]
    - [read, {path: [/srv/docs/a, /etc/b]}, deny path_denied]
    - [read, {path: [/srv/docs/a, /srv/docs/b, /srv/docs/c]}, deny blast_radius]

relative patterns start at the configuration:
  grant: {paths: {read: ["./data/**", "../shared/*.md"]}}
  calls:
    - [read, {path: /etc/gateway/data/a}, allow]
    - [read, {path: /srv/data/a}, deny path_denied]
    - [read, {path: /etc/shared/a.md}, allow]
    - [read, {path: /etc/shared/a/b.md}, deny path_denied]

denied paths:
  grant: {paths: {write: ["**"]}}
  deny: {paths: ["**/.env", "**/.ssh/**", "/srv/Caf\u00e9/**", "/srv/*/keys/*.pem", "**/.aws/credentials"]}
  calls:
    - [read, {path: /srv/.env}, deny path_denied]
    - [read, {path: /srv/.ENV}, deny path_denied]
    - [read, {path: /srv/.env.example}, allow]
    - [read, {path: /srv/.ssh}, deny path_denied]
    - [read, {path: "/srv/cafe\u0301/menu"}, deny path_denied]
    - [read, {path: /srv/cafe/menu}, allow]
    - [read, {path: "/srv/a\nb/.ssh/c\nd"}, deny path_denied]
    - [read, {path: /srv/a/keys/b.pem}, deny path_denied]
    - [read, {path: /srv/a/keys/b.pub}, allow]
    - [move, {from: /home/.aws, to: /home/x}, deny path_denied]
    - [move, {from: /home/.aws/config, to: /home/x}, allow]

folders above a denied path:
  grant: {paths: {write: ["/srv/**"]}}
  deny: {paths: ["/srv/app/vault/**"]}
  calls:
    - [move, {from: /srv/app, to: /srv/x}, deny path_denied]
    - [move, {from: /srv/APP, to: /srv/x}, deny path_denied]
    - [move, {from: /srv/x, to: /srv/app}, deny path_denied]
    - [move, {from: /srv/app/src, to: /srv/app/x}, allow]
    - [move, {from: /srv/ap, to: /srv/x}, allow]
    - [erase, {path: /srv/app}, deny path_denied, fixed]
    - [erase, {path: /srv/app/src}, allow, fixed]
    - [read, {path: /srv/app}, allow]
    - [write, {path: /srv/app}, allow]

placeholders:
  grant: &own
    paths: {write: ["/srv/{agent}/**", "/home/{owner}/**"]}
    egress: ["{owner}.example.com"]
    recipients: ["{owner}@example.com"]
    commands: ["notify {owner}"]
    arguments: {repo: {pattern: "{owner}/.+"}}
  calls:
    - [write, {path: /srv/builder/a}, allow]
    - [write, {path: /srv/other/a}, deny path_denied]
    - [write, {path: /home/lead/a}, allow]
    - [fetch, {url: "https://lead.example.com"}, allow]
    - [mail, {to: Lead@example.com}, allow]
    - [run, {command: notify lead}, allow]
    - [look, {repo: lead/a}, allow]
    - [look, {repo: other/a}, deny argument_denied]

placeholders match literally:
  agent: {name: "*", owner: ".*"}
  grant: *own
  calls:
    - [write, {path: "/srv/*/a"}, allow]
    - [write, {path: /srv/builder/a}, deny path_denied]
    - [fetch, {url: "https://lead.example.com"}, deny egress_denied]
    - [mail, {to: .a@example.com}, deny egress_denied]
    - [run, {command: notify .a}, ask commands]
    - [look, {repo: ".*/a"}, allow]
    - [look, {repo: lead/a}, deny argument_denied]

a name is never a path or a wildcard host:
  agent: {name: builder/out, owner: "*"}
  grant: *own
  calls:
    - [write, {path: /srv/builder/out/a}, deny path_denied]
    - [fetch, {url: "https://lead.example.com"}, deny egress_denied]
    - [write, {path: "/home/*/a"}, allow]

with no owner its placeholder matches nothing:
  agent: {name: builder}
  grant: *own
  calls:
    - [write, {path: /srv/builder/a}, allow]
    - [write, {path: /home/a}, deny path_denied]
    - [write, {path: "/home/{owner}/a"}, deny path_denied]
    - [write, {path: /home/null/a}, deny path_denied]
    - [run, {command: notify}, ask commands]
    - [look, {repo: /a}, deny argument_denied]
    - [look, {repo: "{owner}/a"}, deny argument_denied]

choices that need no owner stay:
  agent: {name: builder}
  grant: {arguments: {repo: {one_of: ["{owner}", "{agent}", shared]}}}
  calls:
    - [look, {repo: builder}, allow]
    - [look, {repo: shared}, allow]
    - [look, {repo: "{owner}"}, deny argument_denied]

placeholders in folder and host constraints:
  grant: &constrained
    paths: {read: ["**"]}
    egress: ["*"]
    arguments: {path: {under: "/srv/{agent}"}, url: {hosts: ["{owner}.example.com"]}}
  calls:
    - [read, {path: /srv/builder/a}, allow]
    - [read, {path: /srv/other/a}, deny argument_denied]
    - [fetch, {url: "https://lead.example.com"}, allow]
    - [fetch, {url: "https://other.example.com"}, deny argument_denied]

a name widens no constraint:
  agent: {name: "..", owner: "*"}
  grant: *constrained
  calls:
    - [read, {path: /etc/a}, deny argument_denied]
    - [fetch, {url: "https://lead.example.com"}, deny argument_denied]
    - [look, {repo: a}, allow]

hosts:
  grant: {egress: [docs.example.com, "*.example.org", "10.1.0.0/16:8443", "[fd00::/8]:443"]}
  calls:
    - [fetch, {url: "https://DOCS.example.com./a"}, allow]
    - [fetch, {url: "https://docs.example.com:8443/a"}, deny egress_denied]
    - [fetch, {url: "https://docs.example.com@other.test/"}, deny egress_denied]
    - [fetch, {url: "https://a.b.example.org"}, allow]
    - [fetch, {url: "https://example.org"}, deny egress_denied]
    - [fetch, {url: "https://10.1.2.3:8443"}, allow]
    - [fetch, {url: "https://[::ffff:10.1.2.3]:8443"}, allow]
    - [fetch, {url: "https://10.1.2.3"}, deny egress_denied]
    - [fetch, {url: "https://10.2.2.3:8443"}, deny egress_denied]
    - [fetch, {url: "https://[fd00::1]"}, allow]
    - [fetch, {url: "https://[fe80::1]"}, deny egress_denied]

any public host:
  grant: {egress: ["*", "*:8443", "127.0.0.1:9000"]}
  deny: {egress: [bad.example.com, "worse.example.com:8443"]}
  calls:
    - [fetch, {url: "https://example.com"}, allow]
    - [fetch, {url: "http://localhost"}, deny egress_denied]
    - [fetch, {url: "http://192.168.0.1"}, deny egress_denied]
    - [fetch, {url: "http://127.0.0.1:9000"}, allow]
    - [fetch, {url: "https://bad.example.com:8443"}, deny egress_denied]
    - [fetch, {url: "https://worse.example.com:8443"}, deny egress_denied]
    - [fetch, {url: "https://worse.example.com"}, allow]

recipients:
  grant: {recipients: ["*@Example.com"]}
  calls:
    - [mail, {to: [a@example.com, B@EXAMPLE.COM]}, allow]
    - [mail, {to: "a@example.com, b@other.test"}, deny egress_denied]
    - [mail, {to: a@notexample.com}, deny egress_denied]
    - [mail, {to: "a@example.com, b@example.com, c@example.com"}, deny blast_radius]

scopes:
  grant: {scopes: ["files:*"], recipients: ["*"]}
  calls:
    - [look, {repo: a}, allow]
    - [mail, {to: a@example.com}, deny scope_denied]

commands:
  grant: {commands: ["git status", "npm test *", "cat *.md"]}
  calls:
    - [run, {command: "git  'status'"}, allow]
    - [run, {command: [git, status]}, allow]
    - [run, {command: git status -s}, ask commands]
    - [run, {command: git status -s}, ask commands, fixed]
    - [run, {command: npm test}, allow]
    - [run, {command: "npm test 'a; b'"}, allow]
    - [run, {command: "npm test a; b"}, ask commands]
    - [run, {command: "npm test $(b)"}, ask commands]
    - [run, {command: "npm test 'a"}, deny command_denied]
    - [run, {command: cat a.md}, allow]
    - [run, {command: cat a b.md}, ask commands]

asking:
  grant: {ask: [act], paths: {write: ["/srv/**"]}}
  calls:
    - [read, {path: /srv/a}, allow]
    - [write, {path: /srv/a}, ask ask]
    - [write, {path: /srv/a}, allow, loose]
    - [run, {command: ls}, ask commands]
    - [erase, {path: /srv/a}, ask once consequence]
    - [erase, {path: /srv/a}, ask once consequence, loose]
    - [erase, {path: /srv/a}, allow, fixed]
    - [erase, {path: /etc/a}, deny path_denied, fixed]
    - [pay, {amount: 5}, ask once consequence, loose]
    - [unlock, {}, ask once requires_human_gate, loose]
    - [unlock, {}, allow, fixed]

plans:
  policy:
    grants:
      - {to: "*", tools: [files/read, files/write], paths: {write: ["/srv/a/**"]}}
      - {to: "*", tools: [files/read, files/write], paths: {write: ["/srv/b/**"]}, plans: mutating}
  calls:
    - [read, {path: /srv/a}, deny plan_required]
    - [read, {path: /srv/a}, allow, loose]
    - [read, {path: /srv/b}, allow]
    - [write, {path: /srv/b}, deny plan_required]
    - [write, {path: /srv/c}, deny plan_required path_denied]
    - [read, {path: [/srv/a, /srv/b]}, deny path_denied, loose]
    - [look, {repo: a}, deny plan_required not_granted]

observing:
  policy:
    mode: observe
    grants: [{to: "*", tools: [files/read, files/erase], paths: {write: ["/srv/**"]}}]
    deny: {paths: ["**/.env"], tools: [files/pay]}
  calls:
    - [read, {path: /srv/a}, allow, loose]
    - [read, {path: /etc/a}, waive plan_required path_denied]
    - [look, {repo: a}, waive not_granted, loose]
    - [erase, {path: /srv/a}, waive approval_required, loose]
    - [read, {path: /etc/.env}, deny path_denied]
    - [read, {path: [/srv/a, /srv/b, /srv/c]}, deny blast_radius]
    - [pay, {amount: 5}, deny not_granted]
