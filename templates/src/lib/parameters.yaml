# The parameters that every template has.
profile:
  type: string
  enum: [upstream, recommended, strict]
  description: >-
    Which rules apply. upstream refuses exactly what the owning project refuses; recommended, the default, also
    what it accepts and then cannot run; strict also rules that it has dropped.
exempt:
  type: array
  items: {type: string}
  description: Rule IDs to leave out. A * stands for any part of a name, as in knative/reserved-*.
unknownFields:
  type: string
  enum: [error, warn, ignore]
  description: What a field is that the schema does not have. The default is warn.
onFailure:
  type: string
  enum: [deny, allow]
  description: >-
    What happens when there is no verdict. With deny, the default, that is a violation, except for status writes
    and updates that change only metadata.
allowPreexisting:
  type: boolean
  description: Whether an update that adds no new finding passes. The default is true.
reportWarnings:
  type: boolean
  description: Whether warnings are violations too. The default is false.
