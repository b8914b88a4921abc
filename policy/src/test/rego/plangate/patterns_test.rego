package plangate_test

import data.plangate

test_each_shape_matches_and_misses[shape] if {
	some shape, sample in {
		"exact": ["/a", "/a", "/a/b"],
		"prefixes": ["/a/", "/a/b", "/ab"],
		"suffixes": ["/.env", "/a/.env", "/a/.envy"],
		"parts": ["/.ssh/", "/a/.ssh/k", "/a/.sshd/k"],
		"regexes": [{"needs": ["/a"], "regex": `(?s)^/a/[^/]*$`}, "/a/b\nc", "/a/b/c"],
	}
	plangate.matches({shape: [sample[0]]}, sample[1])
	not plangate.matches({shape: [sample[0]]}, sample[2])
}

test_no_patterns_match_nothing if not plangate.matches({}, "")
