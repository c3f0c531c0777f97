// Package oracle compares the validators with the projects that own their rules.
package oracle

import (
	_ "github.com/fieldgate/fieldgate/internal/deps"
	_ "github.com/gardener/gardener/pkg/api/config/gardenlet/v1alpha1/validation"
	_ "github.com/gardener/gardener/pkg/api/seedmanagement/validation"
	_ "github.com/gardener/gardener/pkg/apiserver/registry/core/shoot"
	_ "knative.dev/serving/pkg/apis/autoscaling/v1alpha1"
	_ "knative.dev/serving/pkg/apis/serving/v1"
)
