package config

import (
	"cmp"
	"path/filepath"

	"github.com/madoguchi-mcp/madoguchi"
)

// stated returns the access that a says of something public by default. A
// contradiction, which Over reports where the entry is set up, counts as private.
func (a Access) stated() madoguchi.Access {
	access, err := a.Over(Place{}, madoguchi.Access{})
	if err != nil {
		return madoguchi.Access{Private: true, Scope: a.Scope}
	}
	return access
}

// Guard says who may have the catalog's items, by whatever way.
func (c *Catalog) Guard() madoguchi.Guard {
	return madoguchi.Guard{Tools: []string{c.SearchTool(), c.GetTool()}, Access: c.stated()}
}

// PDFAccess returns the access of something of the owner's that the PDF tools
// reach. It has the scope of the named tool or else of `pdf:`, and is never public.
func (c *Config) PDFAccess(tool string) madoguchi.Access {
	access := madoguchi.Access{Private: true, Scope: c.PDF.Scope}
	if override := c.Tools.Get(tool); override != nil {
		access.Scope = cmp.Or(override.Scope, access.Scope)
	}
	return access
}

// A GuardedPath is a file or folder that the config does not make public.
type GuardedPath struct {
	Path        string // with symbolic links resolved
	Access      madoguchi.Access
	IsPDFFolder bool
}

// GuardedPaths returns the files and folders that have an access of their own.
// Whatever serves a folder keeps those inside it from callers who lack that access.
func (c *Config) GuardedPaths() []GuardedPath {
	var paths []GuardedPath
	add := func(path Path, access madoguchi.Access) {
		if path != "" && !access.IsPublic() {
			paths = append(paths, GuardedPath{Path: realPath(string(path)), Access: access})
		}
	}
	for _, entry := range c.Resources {
		add(cmp.Or(entry.File, entry.Folder), entry.stated())
	}
	for _, entry := range c.Prompts {
		add(entry.File, entry.stated())
	}
	for i, entry := range c.Documents {
		for _, path := range entry.Files {
			add(path, c.AccessTo(&c.Documents[i]))
		}
	}
	list := c.Tools.Get("list_pdfs")
	listedPublicly := list != nil && !list.Off() && list.Public != nil && *list.Public
	if c.PDF.Folder != "" && !listedPublicly {
		paths = append(paths, GuardedPath{realPath(string(c.PDF.Folder)), c.PDFAccess("list_pdfs"), true})
	}
	return paths
}

// GuardedWithin returns those of paths that are dir or lie in it.
func GuardedWithin(paths []GuardedPath, dir string) (within []GuardedPath) {
	dir = realPath(dir)
	for _, path := range paths {
		if inside, err := filepath.Rel(dir, path.Path); err == nil && filepath.IsLocal(inside) {
			within = append(within, path)
		}
	}
	return within
}

// realPath resolves symbolic links. A path that does not exist yet has none of its own.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
