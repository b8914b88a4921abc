package plangate_test

test_a_tier_asks_unless_a_plan_covers_the_call if {
	asks([tier("act")]) == ["policy.grants[0].ask"]
	judge([tier("act")]).session == true
	judge([tier("act"), step(false)]) == allowed
}

test_the_grant_chooses_the_tiers if {
	judge([tier("act"), grant({"ask": []})]) == allowed
	asks([grant({"ask": ["read"]})]) == ["policy.grants[0].ask"]
}

test_some_tools_ask_every_time[name] if {
	some name, tool in {
		"spend": tier("spend"),
		"delete": tier("delete"),
		"gate": {"tool": {"requires_human_gate": true}},
	}
	every plan in [{}, step(false)] {
		result := judge([tool, plan, grant({"ask": []})])
		[result.outcome, count(result.asks), result.session] == ["ask", 1, false]
	}
	judge([tool, step(true)]) == allowed
}

test_a_denied_call_does_not_ask if object.keys(judge([tier("delete"), path("write", "/a")])) == {"outcome", "denials"}

test_the_reason_says_what_the_tool_does[consequence] if {
	some consequence, words in {
		"read": "reads data",
		"reason": "works on what it is given",
		"act": "can make changes",
		"spend": "can spend money",
		"delete": "can delete things",
	}
	contains(judge([tier(consequence), grant({"ask": [consequence]})]).asks[0].message, words)
}
