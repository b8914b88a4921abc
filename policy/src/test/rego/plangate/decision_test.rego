package plangate_test

import data.plangate

reads(folder) := {"paths": {"read": under(folder)}}

observe := {"policy": {"mode": "observe"}}

test_a_covered_call_is_allowed if judge([]) == allowed

test_another_input_version_is_undefined if not judge([{"version": 2}])

test_no_input_is_undefined if not plangate.decision

test_nothing_is_granted_by_default if {
	denials([grants([])]) == [["plan_required", "policy.plans"], ["not_granted", "policy.grants"]]
	denials([grants([]), step(true)]) == [["not_granted", "policy.grants"]]
}

test_one_grant_must_cover_the_whole_call if {
	both := {"facts": {"paths": array.concat(path("read", "/a").facts.paths, path("read", "/b").facts.paths)}}
	denials([both, grants([reads("/a"), reads("/b")])]) == [["path_denied", "policy.grants[0].paths.read"]]
	judge([path("read", "/b"), grants([reads("/a"), reads("/b")])]) == {"outcome": "allow", "grant": 1}
}

test_the_first_grant_that_needs_no_person_wins if {
	judge([tier("act"), grants([{}, {"ask": []}, {"ask": []}])]) == {"outcome": "allow", "grant": 1}
}

test_a_grant_that_asks_beats_one_that_wants_a_plan if {
	result := judge([tier("act"), grants([{"plans": "required", "ask": []}, {}])])
	[result.outcome, result.grant] == ["ask", 1]
}

test_a_grant_that_only_lacks_a_plan_is_nearest if {
	wants_plan := object.union(reads("/a"), {"plans": "required", "plans_rule": "policy.grants[1].plans"})
	denials([path("read", "/a"), grants([{}, wants_plan])]) == [["plan_required", "policy.grants[1].plans"]]
}

test_a_missing_plan_is_reported_with_the_other_denials if {
	denials([path("read", "/a"), grant({"plans": "required"})]) == [
		["plan_required", "policy.plans"],
		["path_denied", "policy.grants[0].paths.read"],
	]
}

test_denials_are_few if {
	paths := [path("read", sprintf("/%d", [number])).facts.paths[0] | some number in numbers.range(1, 50)]
	count(denials([{"facts": {"paths": paths}}])) == 10
}

test_observing_waives_grants_and_plans if {
	result := judge([observe, path("read", "/a"), grant({"plans": "required"})])
	result.outcome == "allow"
	not result.grant
	[reason.code | some reason in result.waived] == ["plan_required", "path_denied"]
}

test_observing_waives_asking if {
	result := judge([observe, tier("delete")])
	[result.outcome, result.grant, result.waived[0].code] == ["allow", 0, "approval_required"]
}

test_observing_a_covered_call_waives_nothing if judge([observe]) == allowed

test_observing_keeps_the_deny_lists if {
	denied := {"policy": {"tool_denied_by": [{"rule": "policy.deny.tools[0]", "written": "files/*"}]}}
	denials([observe, denied, grants([])]) == [["not_granted", "policy.deny.tools[0]"]]
}
