package plangate_test

url(host, port, is_address, is_public) := {"facts": {"urls": [{
	"argument": "url", "scheme": "https", "host": host, "port": port,
	"is_address": is_address, "is_public": is_public,
}]}}

site(host) := url(host, 443, false, true)

hosts(kind, host) := grant({"egress": [{"written": host, "kind": kind, "host": host, "ports": [80, 443]}]})

not_granted_host := [["egress_denied", "policy.grants[0].egress"]]

test_each_kind_of_host_pattern[kind] if {
	some kind, sample in {
		"host": ["example.org", site("example.org"), site("a.example.org")],
		"subdomains": ["example.org", site("a.example.org"), site("badexample.org")],
		"network": ["10.1.0.0/16", url("10.1.2.3", 80, true, false), url("10.2.0.1", 80, true, false)],
		"any_public": ["", site("example.org"), url("localhost", 80, false, false)],
	}
	judge([hosts(kind, sample[0]), sample[1]]) == allowed
	denials([hosts(kind, sample[0]), sample[2]]) == not_granted_host
}

test_subdomains_leave_out_the_domain if {
	denials([hosts("subdomains", "example.org"), site("example.org")]) == not_granted_host
}

test_a_network_covers_no_name if denials([hosts("network", "0.0.0.0/0"), site("example.org")]) == not_granted_host

test_another_port_is_not_granted if {
	denials([hosts("host", "example.org"), url("example.org", 8443, false, true)]) == not_granted_host
}

test_a_denied_host_wins_on_every_port if {
	entry := {"rule": "policy.deny.egress[0]", "written": "a.test", "kind": "host", "host": "a.test", "ports": "any"}
	rules := [{"deny": {"egress": [entry]}}, hosts("any_public", "")]
	denials(array.concat(rules, [site("a.test")])) == [["egress_denied", "policy.deny.egress[0]"]]
	judge(array.concat(rules, [site("b.test")])) == allowed
}

mail(address) := {"facts": {"recipients": [{"argument": "to", "address": address}]}}

test_recipients_must_be_granted if {
	colleagues := grant({"recipients": {"written": ["*@example.com"], "suffixes": ["@example.com"]}})
	judge([colleagues, mail("a@example.com")]) == allowed
	denials([colleagues, mail("a@example.com.test")]) == [["egress_denied", "policy.grants[0].recipients"]]
	denials([mail("a@example.com")]) == [["egress_denied", "policy.grants[0].recipients"]]
}
