package cli

import (
	"github.com/spf13/cobra"

	"github.com/madoguchi-mcp/madoguchi/internal/engine/pdf/edit"
)

// pdfWorkerCommand is how the program starts itself to read a PDF in isolation.
func pdfWorkerCommand() *cobra.Command {
	return &cobra.Command{Use: edit.WorkerCommand, Hidden: true, Run: func(*cobra.Command, []string) { edit.Work() }}
}
