package main

import (
	"testing"

	"github.com/fieldgate/fieldgate/validators/validatortest"
)

func TestCapacity(t *testing.T) {
	validatortest.Examples(t, capacity{})
	validatortest.Properties(t, capacity{}, validatortest.Reviews(t, capacity{}))
	validatortest.Independence(t, capacity{})
}
