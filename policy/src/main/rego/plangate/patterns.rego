package plangate

# The gateway sorts globs by shape when it loads them, so that few need a regular expression.
matches(patterns, text) if {
	text in patterns.exact
} else if {
	some prefix in patterns.prefixes
	startswith(text, prefix)
} else if {
	some suffix in patterns.suffixes
	endswith(text, suffix)
} else if {
	some part in patterns.parts
	contains(text, part)
} else if {
	some expression in patterns.regexes
	every part in expression.needs {
		contains(text, part)
	}
	regex.match(expression.regex, text)
}
