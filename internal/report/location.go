package report

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/fieldgate/fieldgate/internal/scan"
)

// repositoryPath is a file as GitHub and GitLab name it, if the command runs in the repository's root.
func repositoryPath(file string) (path string, isFile bool) {
	if file == "" || isPiped(file) {
		return "", false
	}
	if filepath.IsAbs(file) {
		folder, _ := os.Getwd()
		if relative, err := filepath.Rel(folder, file); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(file)), true
}

// pathOrStandIn is for formats that are refused whole if one finding has no file.
func pathOrStandIn(r *scan.Result, e entry) string {
	if path, isFile := repositoryPath(e.file); isFile {
		return path
	}
	if e.file != "" {
		return "stdin"
	}
	parts := []string{"cluster"}
	for _, part := range []string{r.Namespace, r.GroupKind().String(), r.Name} {
		parts = append(parts, url.PathEscape(cmp.Or(strings.Trim(part, "."), "_")))
	}
	return strings.Join(parts, "/")
}

func hash(parts ...string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}
