package kustomize

import (
	"fmt"
	"regexp"
	"strings"
)

// pipeIt is the way to check what is not built here.
const pipeIt = "check it with: kustomize build FOLDER | fieldgate check -"

var (
	urlStart = regexp.MustCompile(`^https?:`)
	// repositoryStart matches all that kustomize gives to git, even if a file has that name.
	repositoryStart = regexp.MustCompile(`^(git::|[a-z][a-z0-9+.-]*://|[a-z][a-z0-9-]*@.*[/:]|github\.com[/:])`)
	plainQuery      = regexp.MustCompile(`^(ref|version)=[\w./-]+$`)
)

func isURL(written string) bool { return urlStart.MatchString(strings.ToLower(written)) }

func isRepository(written string) bool {
	return repositoryStart.MatchString(strings.ReplaceAll(strings.ToLower(written), "\n", " "))
}

// remoteError names an address without the credentials that it may hold.
func remoteError(written string) error {
	address, query, _ := strings.Cut(written, "?")
	if scheme, rest, found := strings.Cut(address, "://"); found {
		host, path, hasPath := strings.Cut(rest, "/")
		address = scheme + "://" + host[strings.LastIndex(host, "@")+1:]
		if hasPath {
			address += "/" + path
		}
	}
	if plainQuery.MatchString(query) {
		address += "?" + query
	}
	return fmt.Errorf("%.300s is remote, and nothing is fetched; %s", address, pipeIt)
}
