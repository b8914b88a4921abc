package plangate

command_questions(grant) := {{"kind": "command", "fact": command} |
	some command in input.facts.commands
	not command_granted(grant, command)
}

command_granted(grant, command) if {
	command.plain
	some pattern in grant.commands
	length_fits(pattern, command.words)
	every position, word in pattern.words {
		matches(word, command.words[position])
	}
}

length_fits(pattern, words) if count(words) == count(pattern.words)

length_fits(pattern, words) if {
	pattern.more
	count(words) > count(pattern.words)
}

reason(finding) := {
	"code": "approval_required",
	"argument": finding.fact.argument,
	"rule": grant_rule("commands"),
	"value": finding.fact.shown,
	"message": sprintf(
		`The command "%s" %s. A person must approve it.`,
		[excerpt(finding.fact.shown), command_evidence(finding.fact)],
	),
} if {
	finding.kind == "command"
}

command_evidence(command) := sprintf("is not one that runs unasked (granted: %s)", [listing(written)]) if {
	command.plain
	written := [pattern.written | some pattern in nearest.commands]
} else := "is more than plain words (a chain, substitution, redirection or variable), so no pattern covers it"
