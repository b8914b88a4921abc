package plangate_test

run(text, plain) := {"facts": {"commands": [{
	"argument": "command", "shown": text,
	"words": split(text, " "), "plain": plain,
}]}}

shell := grant({"commands": [
	{"written": "git status", "more": false, "words": [{"exact": ["git"]}, {"exact": ["status"]}]},
	{"written": "npm test *", "more": true, "words": [{"exact": ["npm"]}, {"exact": ["test"]}]},
]})

test_listed_commands_run[text] if {
	some text in ["git status", "npm test", "npm test a b"]
	judge([shell, run(text, true)]) == allowed
}

test_other_commands_ask_about_themselves[text] if {
	some text in ["git", "git status -s", "git push", "npm testing"]
	[ask.value | some ask in judge([shell, run(text, true)]).asks] == [text]
}

test_no_pattern_covers_a_chain if asks([shell, run("npm test && id", false)]) == ["policy.grants[0].commands"]

test_a_plan_does_not_excuse_a_command if asks([shell, step(true), run("id", true)]) == ["policy.grants[0].commands"]

asking_shell := grant({"ask": ["act"], "paths": {"write": under("/work")}, "commands": shell.policy.grants[0].commands})

test_a_listed_command_answers_for_its_tier if judge([asking_shell, tier("act"), run("git status", true)]) == allowed

test_another_command_asks_only_about_itself if {
	asks([asking_shell, tier("act"), run("id", true)]) == ["policy.grants[0].commands"]
}

test_a_listed_command_does_not_excuse_a_write_beside_it if {
	asks([asking_shell, tier("act"), run("git status", true), path("write", "/work/a")]) == ["policy.grants[0].ask"]
}

test_a_listed_command_does_not_excuse_a_deletion if {
	count(asks([asking_shell, tier("delete"), run("git status", true)])) == 1
}
