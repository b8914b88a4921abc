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
