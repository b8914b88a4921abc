package plangate

egress_faults(grant) := url_faults(grant) | recipient_faults(grant)

url_faults(grant) := {{"kind": "url", "fact": url} |
	some url in input.facts.urls
	not url_granted(grant, url)
}

recipient_faults(grant) := {{"kind": "recipient", "fact": recipient} |
	some recipient in input.facts.recipients
	not recipient_granted(grant, recipient)
}

refusals contains {"kind": "denied_url", "fact": url, "entry": entry} if {
	some url in input.facts.urls
	some entry in input.deny.egress
	reaches(url, entry)
}

url_granted(grant, url) if {
	some pattern in grant.egress
	reaches(url, pattern)
}

recipient_granted(grant, recipient) if matches(grant.recipients, recipient.address)

reaches(url, pattern) if {
	on_port(url, pattern)
	on_host(url, pattern)
}

on_port(url, pattern) if url.port in pattern.ports

on_port(_, pattern) if pattern.ports == "any"

on_host(url, pattern) if {
	pattern.kind == "host"
	url.host == pattern.host
}

on_host(url, pattern) if {
	pattern.kind == "subdomains"
	not url.is_address
	endswith(url.host, concat("", [".", pattern.host]))
}

on_host(url, pattern) if {
	pattern.kind == "network"
	url.is_address
	net.cidr_contains(pattern.host, url.host)
}

on_host(url, pattern) if {
	pattern.kind == "any_public"
	url.is_public
}

reason(finding) := {
	"code": "egress_denied",
	"argument": finding.fact.argument,
	"rule": grant_rule("egress"),
	"message": sprintf(
		"This agent may not reach %s (granted: %s). Use a granted host, or ask an administrator for this one.",
		[url_evidence(finding.fact), listing([pattern.written | some pattern in nearest.egress])],
	),
} if {
	finding.kind == "url"
}

reason(finding) := {
	"code": "egress_denied",
	"argument": finding.fact.argument,
	"rule": finding.entry.rule,
	"message": sprintf(
		`The denied pattern "%s" covers %s. No grant or approval lifts this; leave that host alone.`,
		[excerpt(finding.entry.written), url_evidence(finding.fact)],
	),
} if {
	finding.kind == "denied_url"
}

reason(finding) := {
	"code": "egress_denied",
	"argument": finding.fact.argument,
	"rule": grant_rule("recipients"),
	"message": sprintf(
		`This agent may not send to "%s" (granted: %s). Leave that recipient out, or ask an administrator to add it.`,
		[excerpt(finding.fact.address), listing(nearest.recipients.written)],
	),
} if {
	finding.kind == "recipient"
}

url_evidence(url) := sprintf(`the host "%s" on port %d`, [excerpt(url.host), url.port]) if {
	url.is_public
} else := sprintf(`the non-public host "%s" on port %d`, [excerpt(url.host), url.port])
