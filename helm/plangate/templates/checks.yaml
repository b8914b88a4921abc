{{- /* Combinations of values that cannot work. It renders nothing. */}}
{{- if and (include "plangate.isReplicated" .) (not (include "plangate.usesPostgres" .)) }}
{{- fail "replicaCount above 1, or autoscaling, needs PostgreSQL, because one gateway at a time can serve the embedded store. Set postgres.existingSecret, or keep one replica." }}
{{- end }}
{{- if and .Values.postgres.existingSecret .Values.postgres.url }}
{{- fail "Set postgres.existingSecret or postgres.url, not both." }}
{{- end }}
{{- range $key, $instead := dict "listen" "services" "store" "postgres or persistence" "signing_key" "keys.existingSecret" "shutdown" "shutdown" }}
{{- if hasKey $.Values.config $key }}
{{- fail (printf "config.%s is the chart's to set. Use the value %s instead." $key $instead) }}
{{- end }}
{{- end }}
{{- if ne 3 (include "plangate.ports" . | fromYaml | values | uniq | len) }}
{{- fail "services: the three listeners need three different ports in the container. Give each Service its own, or ports under 1024." }}
{{- end }}
{{- if gt (int .Values.autoscaling.minReplicas) (int .Values.autoscaling.maxReplicas) }}
{{- fail "autoscaling.minReplicas is above autoscaling.maxReplicas." }}
{{- end }}
{{- range $kind := list "ingress" "httpRoute" }}
{{- $entrance := get $.Values $kind }}
{{- if and $entrance.enabled (eq $entrance.mcp.host $entrance.console.host) }}
{{- fail (printf "%s needs mcp.host, console.host or both, and they must differ: agents and people have separate listeners." $kind) }}
{{- end }}
{{- end }}
{{- if and .Values.httpRoute.enabled (not .Values.httpRoute.parentRefs) }}
{{- fail "httpRoute.parentRefs must name the Gateway that carries the routes." }}
{{- end }}
{{- range $listener := list "mcp" "console" }}
{{- if and $.Values.networkPolicy.enabled (include "plangate.publicUrl" (list $ $listener)) (not (get $.Values.networkPolicy.from $listener)) }}
{{- fail (printf "The %s listener is exposed, but networkPolicy.from.%s admits nobody. List the ingress controller's pods there." $listener $listener) }}
{{- end }}
{{- end }}
{{- range $listener, $service := .Values.services }}
{{- if and $.Values.networkPolicy.enabled (ne $service.type "ClusterIP") (not (get $.Values.networkPolicy.from $listener)) }}
{{- fail (printf "services.%s is a %s, but networkPolicy.from.%s admits nobody. List its clients' addresses there, as an ipBlock." $listener $service.type $listener) }}
{{- end }}
{{- end }}
{{- range $listener, $port := include "plangate.ports" . | fromYaml }}
{{- if and $.Values.opa.enabled (eq (int $port) (int $.Values.opa.port)) }}
{{- fail (printf "opa.port is also the %s listener's, and a Pod's containers share their ports." $listener) }}
{{- end }}
{{- end }}
{{- range .Values.existingSecrets }}
{{- if has . $.Values.existingConfigMaps }}
{{- fail (printf "%s is in both existingSecrets and existingConfigMaps, and only one can be mounted at /etc/plangate.d/%s." . .) }}
{{- end }}
{{- end }}
{{- with .Values.config.tls }}
{{- if and .client_ca (include "plangate.speaksTls" (list $ "ops")) }}
{{- fail "config.tls: the kubelet shows no client certificate, so its probes would fail. Leave ops out of tls.listeners, or remove client_ca." }}
{{- end }}
{{- end }}
{{- if and .Values.opa.enabled (.Values.config.policy).bundle }}
{{- fail "config.policy.bundle is for rules in process. With opa.enabled, give your rules as opa.ownRulesConfigMap." }}
{{- end }}
