package cli

import (
	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/catalog"
	"github.com/madoguchi-mcp/madoguchi/internal/feature/document"
)

// workerCommands are how the program starts itself to read a PDF, or index a table or text, in isolation.
func workerCommands() []*cobra.Command {
	return []*cobra.Command{
		{Use: edit.WorkerCommand, Hidden: true, Run: func(*cobra.Command, []string) { edit.Work() }},
		{Use: catalog.WorkerCommand, Hidden: true, Run: func(*cobra.Command, []string) { catalog.Work() }},
		{Use: document.WorkerCommand, Hidden: true, Run: func(*cobra.Command, []string) { document.Work() }},
	}
}
