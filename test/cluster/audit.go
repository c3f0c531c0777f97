package cluster

// Violation is an entry in the status of a constraint.
type Violation struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	Message   string `json:"message"`
}

// Audit is what Gatekeeper's latest audit wrote to a constraint.
type Audit struct {
	// Started is empty before the first audit.
	Started    string      `json:"auditTimestamp"`
	Total      int64       `json:"totalViolations"`
	Violations []Violation `json:"violations"`
}

// AuditOf reads the audit result in a constraint's status.
func AuditOf(constraint *Object) (Audit, error) {
	typed, err := As[struct {
		Status Audit `json:"status"`
	}](constraint)
	return typed.Status, err
}
