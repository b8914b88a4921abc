package plangate

reasons(findings) := [reason(finding) | some finding in findings]

# One call can have thousands of faults, and a few are enough to answer it.
first(findings) := array.slice(sort(findings), 0, 10)

# The gateway spells out invisible characters when it reads the decision.
excerpt(text) := text if {
	count(text) <= 200
} else := concat("", [substring(text, 0, 200), "..."])

listing(patterns) := "none" if {
	count(patterns) == 0
} else := excerpt(concat(", ", patterns))

tool_name := excerpt(concat("/", [input.tool.server, input.tool.name]))

# The finding is about a key of the nearest grant.
grant_rule(key) := sprintf("policy.grants[%d].%s", [nearest.index, key])

contract_rule(key) := sprintf("servers.%s.tools.%s.%s", [input.tool.server, excerpt(input.tool.name), key])
