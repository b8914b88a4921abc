package plangate_test

test_which_calls_need_a_plan[plans][consequence] if {
	some plans, needing in {"required": {"read", "reason", "act"}, "mutating": {"act"}, "optional": set()}
	some consequence in ["read", "reason", "act"]
	call := [tier(consequence), grant({"plans": plans, "ask": []})]
	judge(call).outcome == {true: "deny", false: "allow"}[consequence in needing]
	judge(array.concat(call, [step(false)])) == allowed
}
