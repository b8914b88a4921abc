package plangate

refusals contains {"kind": "denied_tool", "entry": entry} if some entry in input.policy.tool_denied_by

refusals contains {"kind": "long_list", "fact": list} if {
	some list in input.facts.lists
	list.items > input.tool.max_items
}

# A value that cannot be read cannot be held against the deny lists either.
refusals contains {"kind": "worded", "reason": unreadable} if some unreadable in input.facts.unreadable

tool_faults(grant) := (argument_faults(grant) | scope_faults(grant)) | radius_faults(grant)

only_reads if input.tool.consequence in {"read", "reason"}

# A read changes nothing, however far the tool's other actions reach.
radius_faults(grant) := {{"kind": "radius"}} if {
	widest := grant.blast_radius
	breadth[input.tool.blast_radius] > breadth[widest]
	not only_reads
} else := set()

breadth := {"record": 0, "collection": 1, "system": 2}

argument_faults(grant) := {{"kind": "worded", "reason": broken} | some broken in violations_of[grant.index]}

# Grouped once, so that the work does not grow with the square of the grants.
violations_of[violation.grant] contains violation.reason if some violation in input.facts.violations

scope_faults(grant) := {{"kind": "scope", "scope": scope} |
	granted := grant.scopes
	some scope in input.tool.scopes
	not matches(granted, scope)
}

reason(finding) := finding.reason if finding.kind == "worded"

reason(finding) := {
	"code": "not_granted",
	"rule": "policy.grants",
	"message": sprintf("No grant gives this agent the tool %s. Ask an administrator for one.", [tool_name]),
} if {
	finding.kind == "no_grant"
	input.tool
}

reason(finding) := {
	"code": "not_granted",
	"rule": finding.entry.rule,
	"message": sprintf(
		`The tool %s matches the denied pattern "%s". No grant or approval lifts this; use another tool.`,
		[tool_name, excerpt(finding.entry.written)],
	),
} if {
	finding.kind == "denied_tool"
	input.tool
}

reason(finding) := {
	"code": "scope_denied",
	"rule": grant_rule("scopes"),
	"message": sprintf(
		`The tool %s needs the scope "%s" (granted: %s). Use another tool, or ask an administrator for the scope.`,
		[tool_name, excerpt(finding.scope), listing(nearest.scopes.written)],
	),
} if {
	finding.kind == "scope"
}

reason(finding) := {
	"code": "blast_radius",
	"argument": finding.fact.argument,
	"rule": contract_rule("max_items"),
	"message": sprintf(
		"The call lists %d targets, and %s takes at most %d. Send a shorter list.",
		[finding.fact.items, tool_name, input.tool.max_items],
	),
} if {
	finding.kind == "long_list"
}

reason(finding) := {
	"code": "blast_radius",
	"rule": grant_rule("blast_radius"),
	"message": sprintf(
		"One call to %s can change a whole %s (granted: a %s). Use a narrower tool, or ask an administrator.",
		[tool_name, input.tool.blast_radius, nearest.blast_radius],
	),
} if {
	finding.kind == "radius"
}
