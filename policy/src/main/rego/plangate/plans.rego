package plangate

planned if is_object(input.plan)

# `holder` is a grant, or the policy itself when no grant names the tool.
lacks_plan(holder) if {
	not planned
	not plan_optional(holder)
	not input.item
}

plan_optional(holder) if holder.plans == "optional"

plan_optional(holder) if {
	holder.plans == "mutating"
	only_reads
}

missing_plan(holder) := [{"kind": "no_plan", "rule": holder.plans_rule}] if {
	lacks_plan(holder)
} else := []

reason(finding) := {
	"code": "plan_required",
	"rule": finding.rule,
	"message": sprintf(
		"No approved plan covers this call to %s. Get a plan with a step for it approved, then call again.",
		[tool_name],
	),
} if {
	finding.kind == "no_plan"
}
