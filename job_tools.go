package madoguchi

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	getJobTool    = "get_job"
	cancelJobTool = "cancel_job"
)

type jobReport struct {
	ID       string         `json:"id"`
	Status   JobStatus      `json:"status" enum:"working,input_required,completed,failed,cancelled"`
	Progress float64        `json:"progress" jsonschema:"From 0 to 1."`
	Message  string         `json:"message,omitzero"`
	Result   jsontext.Value `json:"result,omitzero" jsonschema:"The tool's own result, once completed."`
	Error    string         `json:"error,omitzero" jsonschema:"Why it failed."`
}

// jobTools returns the tools by which any client follows a job, if a tool can start one.
func jobTools(tools []*ToolInfo, l Language) []*ToolInfo {
	if !slices.ContainsFunc(tools, (*ToolInfo).mayBeJob) {
		return nil
	}
	anyPublic := slices.ContainsFunc(tools, func(t *ToolInfo) bool { return t.mayBeJob() && t.Access.IsPublic() })
	get := Tool{
		Name: getJobTool, Title: l.Pick("Get job", "ジョブの状況"), Category: "job",
		Description: "Reports the progress of a background job, and its result once it has completed.",
		Fields: []Field{{
			Name: "id", Title: "ID", Description: "The job_id that a tool returned.",
			Personal: true, MinLength: 1, MaxLength: 100,
		}},
		Access: Access{Private: !anyPublic, OwnRecords: true},
	}
	get.Output, _ = outputOf[jobReport]() // the core's own types always derive
	get.Output[indexOfField(get.Output, "result")].Type = Object
	cancel := get
	cancel.Name, cancel.Title = cancelJobTool, l.Pick("Cancel job", "ジョブの取り消し")
	cancel.Description = "Stops a background job. What it has already done is not undone."
	cancel.Risk, cancel.Idempotent = Write, true
	return []*ToolInfo{jobTool(get, nil), jobTool(cancel, (*Job).cancel)}
}

func jobTool(tool Tool, change func(*Job) bool) *ToolInfo {
	info, _ := newTool(tool, func(ctx context.Context, args Args) (jobReport, error) { // these declarations are valid
		job, err := callOf(ctx).ownJob(ctx, args.String("id"), NotFound, change)
		if err != nil {
			return jobReport{}, err
		}
		report := jobReport{ID: job.ID, Status: job.Status, Progress: job.Progress, Message: job.Message}
		if job.Result != nil {
			report.Result = job.Result.Structured
			Attach(ctx, job.Result.Content...)
		}
		if job.Error != nil {
			report.Error = job.Error.Message
		}
		return report, nil
	})
	return info
}
