// Package reliability keeps the whole provider under load while things change around it.
package reliability
