package catalog

import "github.com/madoguchi-mcp/madoguchi/internal/web/pages"

func (s *Set) extendPages(options *pages.Options) {
	for _, entry := range s.site.Config.Catalogs {
		options.Catalogs = append(options.Catalogs, pages.Catalog{
			Name: entry.Key, Search: entry.SearchTool(), Get: entry.GetTool(), Examples: entry.Examples, Searched: entry.Search,
		})
	}
}
