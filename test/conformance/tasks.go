package main

import (
	"context"
	"errors"
	"time"

	"github.com/madoguchi-mcp/madoguchi"
)

type computation struct {
	Seconds float64 `json:"seconds,omitzero" min:"0" max:"600"`
	Label   string  `json:"label,omitzero"`
}

type deletion struct {
	Filename string `json:"filename,omitzero"`
}

func addTaskTools(s *madoguchi.Server) error {
	long := func(name string) madoguchi.Tool {
		return madoguchi.Tool{Name: name, Description: "Runs as a task.", Long: true}
	}
	s.Use(requireTasks)
	return errors.Join(
		madoguchi.AddTool(s, madoguchi.Tool{Name: "greet", Description: "Greets at once."},
			func(_ context.Context, who person) (string, error) { return "Hello, " + who.Name + "!", nil }),
		madoguchi.AddTool(s, long("slow_compute"), func(ctx context.Context, c computation) (string, error) {
			return "Computed " + c.Label, sleep(ctx, time.Duration(c.Seconds*float64(time.Second)))
		}),
		madoguchi.AddTool(s, long("failing_job"), func(context.Context, struct{}) (string, error) {
			return "", madoguchi.Errorf(madoguchi.Unavailable, "The job failed, as it was meant to.")
		}),
		madoguchi.AddTool(s, long("protocol_error_job"), func(context.Context, struct{}) (string, error) { panic("as it was meant to") }),
		madoguchi.AddTool(s, long("confirm_delete"), func(ctx context.Context, d deletion) (string, error) {
			return echoing(requests{"confirm": yesOrNo("Delete " + d.Filename + "?")})(ctx)
		}),
		madoguchi.AddTool(s, long("multi_input"), func(ctx context.Context, _ struct{}) (string, error) {
			return echoing(requests{"name": nameForm(), "confirm": yesOrNo("Go on?")})(ctx)
		}),
		madoguchi.AddTool(s, madoguchi.Tool{Name: "test_tool_with_task", Description: "Asks, and then runs as a task.", SometimesLong: true}, askThenWork),
	)
}

func yesOrNo(question string) madoguchi.InputRequest {
	return madoguchi.Form(question, []madoguchi.Field{{Name: "confirm", Type: madoguchi.Boolean}})
}

func askThenWork(ctx context.Context, _ struct{}) (string, error) {
	greeting, err := greetByName(ctx)
	if err != nil {
		return "", err
	}
	return greeting, madoguchi.Background(ctx)
}

// requireTasks refuses one tool to clients that would otherwise be given a job id.
func requireTasks(next madoguchi.Handler) madoguchi.Handler {
	return func(ctx context.Context, request *madoguchi.Request) (*madoguchi.Result, error) {
		if request.Kind == madoguchi.CallTool && request.Name == "failing_job" && !request.Client.Tasks {
			return nil, &madoguchi.Error{Code: madoguchi.MissingCapability, Capability: madoguchi.TasksCapability, Message: "This tool runs only as a task."}
		}
		return next(ctx, request)
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
