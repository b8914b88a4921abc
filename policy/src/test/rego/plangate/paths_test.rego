package plangate_test

docs := grant({"ask": [], "paths": {"read": under("/docs"), "write": under("/docs/out")}})

vault := {"deny": {
	"any_path": under("/docs/out/a/vault"),
	"any_folder": {"exact": ["/docs/out/a"]},
	"paths": [{
		"rule": "policy.deny.paths[0]",
		"written": "/docs/out/a/vault/**",
		"covers": under("/docs/out/a/vault"),
		"folders": {"exact": ["/docs/out/a"]},
	}],
}}

by_the_deny_list := [["path_denied", "policy.deny.paths[0]"]]

test_reading_is_not_writing if {
	judge([docs, path("read", "/docs/a")]) == allowed
	denials([docs, path("write", "/docs/a")]) == [["path_denied", "policy.grants[0].paths.write"]]
}

test_a_grant_heeds_letter_case if denials([docs, path("read", "/DOCS/a")]) != []

test_deny_wins_in_any_letter_case if {
	denials([docs, vault, path("read", "/docs/out/a/VAULT/key")]) == by_the_deny_list
	judge([docs, vault, path("read", "/docs/out/a/vaults")]) == allowed
}

test_a_folder_above_a_denied_path_stays_put[name] if {
	some name, tool in {
		"delete": {"consequence": "delete"},
		"two paths": {"consequence": "act", "arguments": {"from": "read_path", "to": "write_path"}},
		"by name": {"consequence": "act", "name": "renameEntry", "arguments": {"path": "write_path"}},
	}
	denials([docs, vault, step(true), {"tool": tool}, path("write", "/docs/out/a")]) == by_the_deny_list
	judge([docs, vault, step(true), {"tool": tool}, path("write", "/docs/out/b")]) == allowed
}

test_a_folder_above_a_denied_path_can_be_listed_and_created if {
	judge([docs, vault, path("read", "/docs/out/a")]) == allowed
	create := {"tool": {"consequence": "act", "name": "create_directory", "arguments": {"path": "write_path"}}}
	judge([docs, vault, create, path("write", "/docs/out/a")]) == allowed
}

test_evidence_is_bounded if {
	long := concat("", ["/x" | some _ in numbers.range(1, 1000)])
	count(judge([docs, path("read", long)]).denials[0].message) < 400
}
