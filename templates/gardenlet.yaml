# Generated from templates/src/gardenlet by make generate. DO NOT EDIT.
apiVersion: templates.gatekeeper.sh/v1
kind: ConstraintTemplate
metadata:
  name: fieldgategardenlet
  annotations:
    metadata.gatekeeper.sh/title: "gardenlet configuration"
    description: "Judges gardenlet configuration wherever it lives, and Seeds."
    fieldgate.dev/provider: "fieldgate"
spec:
  crd:
    spec:
      names:
        kind: FieldgateGardenlet
      validation:
        openAPIV3Schema:
          type: object
          description: "Judges gardenlet configuration wherever it lives, and Seeds."
          properties:
            allowPreexisting:
              description: Whether an update that adds no new finding passes. The default is true.
              type: boolean
            exempt:
              description: Rule IDs to leave out. A * stands for any part of a name, as in knative/reserved-*.
              items:
                type: string
              type: array
            gardenerVersion:
              description: The Gardener release, from "1.140" to "1.155", that decides which feature
                gates, fields and Kubernetes versions exist.
              type: string
            onFailure:
              description: What happens when there is no verdict. With deny, the default, that
                is a violation, except for status writes and updates that change only metadata.
              enum:
              - deny
              - allow
              type: string
            profile:
              description: Which rules apply. upstream refuses exactly what the owning project
                refuses; recommended, the default, also what it accepts and then cannot run; strict
                also rules that it has dropped.
              enum:
              - upstream
              - recommended
              - strict
              type: string
            reportWarnings:
              description: Whether warnings are violations too. The default is false.
              type: boolean
            unknownFields:
              description: What a field is that the schema does not have. The default is warn,
                and error in a manifest.
              enum:
              - error
              - warn
              - ignore
              type: string
            waivers:
              description: Findings to accept, each for a reason. A waiver covers the findings
                that match all that it names. A * stands for any text.
              items:
                properties:
                  field:
                    description: A field, and all under it.
                    type: string
                  fingerprint:
                    description: The fingerprint of one finding.
                    type: string
                  kind:
                    description: The object's KIND or KIND.GROUP.
                    type: string
                  name:
                    description: The object's name.
                    type: string
                  namespace:
                    description: The object's namespace.
                    type: string
                  reason:
                    description: Why the findings are accepted.
                    type: string
                  rule:
                    description: A rule ID, as in exempt.
                    type: string
                  until:
                    description: The last day, in UTC, as YYYY-MM-DD.
                    type: string
                required:
                - rule
                - reason
                type: object
              type: array
  targets:
    - target: admission.k8s.gatekeeper.sh
      operations: [CREATE, UPDATE]
      code:
        - engine: Rego
          source:
            version: v1
            rego: |
              package fieldgategardenlet

              import data.lib.fieldgate

              violation contains found if {
                input.review.kind.kind != "ConfigMap"
                some found in fieldgate.violations("gardenlet")
              }

              # Most ConfigMaps end here, and so never depend on the provider.
              violation contains found if {
                input.review.kind.kind == "ConfigMap"
                excerpt := excerpt_of(input.review.object)
                count(excerpt.data) + count(excerpt.binaryData) > 0
                some found in fieldgate.violations_of("gardenlet", excerpt, old_excerpt)
              }

              old_excerpt := excerpt_of(fieldgate.old_object) if is_object(fieldgate.old_object)

              else := null

              # Only the values that mention the kind leave Gatekeeper. So do the names that waivers
              # go by, but no annotation: kubectl's last-applied one repeats every value.
              excerpt_of(config_map) := {
                "apiVersion": "v1",
                "kind": "ConfigMap",
                "metadata": {key: value | some key, value in config_map.metadata; key in {"name", "generateName", "namespace"}},
                "data": {key: value | some key, value in config_map.data; mentions_kind(value)},
                "binaryData": {key: value | some key, value in config_map.binaryData; mentions_kind(base64.decode(value))},
              }

              mentions_kind(value) if contains(value, "GardenletConfiguration")

              # In a file, the value may have been written as an object by mistake.
              mentions_kind(value) if value.kind == "GardenletConfiguration"
            libs:
              - |
                # Asks the provider about the object under review and turns its verdict into violations.
                #
                # A Rego expression that fails is undefined, and an undefined violation is a pass.
                # So only one exact shape of reply is a verdict, and all else falls through to
                # "no verdict".
                package lib.fieldgate

                violations(validator) := violations_of(validator, input.review.object, old_object)

                # For a template that sends only a part of the objects.
                violations_of(validator, new, old) := set() if {
                  is_never_judged
                } else := findings(verdict) if {
                  verdict := verdict_in(reply(validator, new, old))
                } else := set() if {
                  passes_without_verdict
                } else := {no_verdict(cause_in(reply(validator, new, old)))} if {
                  true
                } else := {no_verdict("the call to the provider gave no result")}

                operation := object.get(input.review, "operation", "")

                sub_resource := object.get(input.review, "subResource", "")

                old_object := object.get(input.review, "oldObject", null)

                parameters := input.parameters if is_object(input.parameters)

                else := {}

                is_never_judged if operation == "DELETE"

                is_never_judged if [input.review.object.apiVersion, input.review.object.kind] == ["v1", "Secret"]

                # Finalizers must be removable from an invalid object.
                is_never_judged if {
                  is_string(input.review.object.metadata.deletionTimestamp)
                  changes_only_metadata
                }

                changes_only_metadata if {
                  operation == "UPDATE"
                  object.remove(input.review.object, ["metadata"]) == object.remove(old_object, ["metadata"])
                }

                passes_without_verdict if parameters.onFailure == "allow"

                # An outage must not stop controllers.
                passes_without_verdict if sub_resource == "status"

                passes_without_verdict if changes_only_metadata

                # Gatekeeper makes this call once, however often it is written.
                reply(validator, new, old) := external_data({"provider": "fieldgate", "keys": [key(validator, new, old)]})

                # In base64, because external_data fails on some characters that JSON allows.
                key(validator, new, old) := base64.encode(json.marshal({
                  "validator": validator,
                  "operation": operation,
                  "subResource": sub_resource,
                  "object": without_managed_fields(new),
                  "oldObject": without_managed_fields(old),
                  "parameters": with_fewer_waivers(object.remove(parameters, ["onFailure", "allowPreexisting", "reportWarnings"]), new),
                  # Gatekeeper would keep every echoed key in memory for minutes, and serve stale verdicts.
                  "echoKey": false,
                }))

                # A baseline is long, and nearly all of it is about other objects. The provider decides on the rest.
                with_fewer_waivers(all, subject) := object.union(all, {"waivers": kept}) if {
                  is_array(all.waivers)
                  names := {"", object.get(subject, ["metadata", "name"], ""), object.get(subject, ["metadata", "generateName"], "")}
                  kept := [waiver | some waiver in all.waivers; not is_for_another(waiver, names)]
                } else := all

                is_for_another(waiver, names) if {
                  not waiver.name in names
                  indexof(waiver.name, "*") == -1
                }

                without_managed_fields(value) := json.remove(value, [["metadata", "managedFields"]]) if {
                  value.metadata.managedFields
                } else := value

                verdict_in(answer) := verdict if {
                  verdict := only_item(answer)
                  verdict.result in {"valid", "invalid", "skipped"}
                  (verdict.result == "invalid") == (count(listed(verdict, "errors")) > 0)
                  every finding in array.concat(listed(verdict, "errors"), listed(verdict, "warnings")) {
                    is_string(finding.rule)
                    is_string(finding.field)
                    is_string(finding.message)
                  }
                }

                only_item(answer) := value if {
                  # A reply from Gatekeeper's cache has the status 0.
                  answer.status_code in {200, 0}
                  answer.system_error == ""
                  answer.errors == []
                  [[_, value]] = answer.responses
                }

                listed(verdict, name) := [] if {
                  object.get(verdict, name, null) == null
                } else := verdict[name] if {
                  is_array(verdict[name])
                }

                findings(verdict) := {{"msg": one_line(concat(": ", [finding.rule, finding.field, finding.message])), "details": finding} |
                  some finding in array.concat(listed(verdict, "errors"), reported_warnings(verdict))
                  not is_excused(finding)
                }

                reported_warnings(verdict) := [warning | some warning in listed(verdict, "warnings"); is_reported(warning)]

                is_reported(_) if parameters.reportWarnings == true

                # The object's server lets an update keep this old fault, and the constraint does not.
                is_reported(warning) if {
                  warning.ratcheted == true
                  parameters.allowPreexisting == false
                }

                is_excused(finding) if {
                  finding.preexisting == true
                  operation == "UPDATE"
                  not parameters.allowPreexisting == false
                }

                # Never the whole reply, which could hold the object.
                cause_in(answer) := answer.system_error if {
                  is_string(answer.system_error)
                  answer.system_error != ""
                } else := answer.errors[0][1] if {
                  is_string(answer.errors[0][1])
                } else := reason if {
                  only_item(answer).result == "unchecked"
                  reason := only_item(answer).reason
                  is_string(reason)
                } else := sprintf("the provider's reply (HTTP status %v) is not a verdict", [answer.status_code])

                no_verdict(cause) := {
                  "msg": one_line(concat(" ", ["fieldgate could not validate this object:", cause])),
                  "details": {"result": "unchecked", "reason": cause},
                }

                # The API server drops a warning that holds a control character.
                one_line(text) := regex.replace(text, `[\p{Cc}\p{Zl}\p{Zp}]`, " ")
