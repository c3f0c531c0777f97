package fields

// IfSet turns a value that is unset when it is zero into an optional one.
func IfSet[T comparable](value *T) *T {
	var zero T
	if *value == zero {
		return nil
	}
	return value
}

// EmptyOr wants text of a form, or none.
func EmptyOr(f Field, text string, form Form) bool {
	return text == "" || Is(f, text, form)
}

// PresentAs wants text of a form, and reports none as missing.
func PresentAs(f Field, text string, form Form) bool {
	return Present(f, text) && Is(f, text, form)
}
