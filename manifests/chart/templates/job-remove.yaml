{{ include "fieldgate.job" (list $ "remove" "pre-delete") }}
