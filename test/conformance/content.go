package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"

	"github.com/madoguchi-mcp/madoguchi"
)

// silence is a WAV file with no samples.
const silence = "RIFF\x24\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x40\x1f\x00\x00\x01\x00\x08\x00data\x00\x00\x00\x00"

func pixel() []byte {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, 1, 1))) // a Buffer does not fail
	return file.Bytes()
}

func embeddedText(uri, text string) madoguchi.Content {
	return madoguchi.Embed(madoguchi.ResourceContents{URI: uri, MIMEType: "text/plain", Text: text})
}

func returning(s *madoguchi.Server, name string, content ...madoguchi.Content) error {
	return add(s, name, "Returns fixed content.", func(context.Context) ([]madoguchi.Content, error) { return content, nil })
}

func addContentTools(s *madoguchi.Server) error {
	picture := madoguchi.Image("image/png", pixel())
	file := embeddedText("test://embedded-resource", "This is an embedded resource content.")
	return errors.Join(
		returning(s, "test_simple_text", madoguchi.Text("This is a simple text response for testing.")),
		returning(s, "test_image_content", picture),
		returning(s, "test_audio_content", madoguchi.Audio("audio/wav", []byte(silence))),
		returning(s, "test_embedded_resource", file),
		returning(s, "test_multiple_content_types", madoguchi.Text("Multiple content types test:"), picture, file),
		add(s, "test_error_handling", "Always fails.", func(context.Context) (string, error) {
			return "", madoguchi.Errorf(madoguchi.Unavailable, "This tool intentionally returns an error for testing")
		}),
	)
}

func addResources(s *madoguchi.Server) error {
	fixed := func(uri, mimeType string, contents madoguchi.ResourceContents) error {
		return s.AddResource(madoguchi.Resource{URI: uri, Description: "Fixed contents.", MIMEType: mimeType},
			func(context.Context, madoguchi.Args) (madoguchi.ResourceContents, error) { return contents, nil })
	}
	return errors.Join(
		fixed("test://static-text", "text/plain", madoguchi.ResourceContents{Text: "This is the content of the static text resource."}),
		fixed("test://static-binary", "image/png", madoguchi.ResourceContents{Blob: pixel()}),
		fixed("test://watched-resource", "text/plain", madoguchi.ResourceContents{Text: "Watched."}),
		s.AddResource(madoguchi.Resource{URI: "test://template/{id}/data", Description: "Names its id.", MIMEType: "text/plain"},
			func(_ context.Context, args madoguchi.Args) (madoguchi.ResourceContents, error) {
				return madoguchi.ResourceContents{Text: "Data for ID: " + args.String("id")}, nil
			}),
	)
}

func addPrompts(s *madoguchi.Server) error {
	prompt := func(name string, arguments []string, say func(madoguchi.Args) []madoguchi.Content) error {
		p := madoguchi.Prompt{Name: name, Description: "A prompt for testing."}
		for _, argument := range arguments {
			p.Fields = append(p.Fields, madoguchi.Field{Name: argument})
		}
		return s.AddPrompt(p, func(_ context.Context, args madoguchi.Args) (messages []madoguchi.Message, _ error) {
			for _, content := range say(args) {
				messages = append(messages, madoguchi.UserMessage(content))
			}
			return messages, nil
		})
	}
	return errors.Join(
		prompt("test_simple_prompt", nil, func(madoguchi.Args) []madoguchi.Content {
			return []madoguchi.Content{madoguchi.Text("This is a simple prompt for testing.")}
		}),
		prompt("test_prompt_with_arguments", []string{"arg1", "arg2"}, func(args madoguchi.Args) []madoguchi.Content {
			return []madoguchi.Content{madoguchi.Text(fmt.Sprintf("Prompt with arguments: arg1='%s', arg2='%s'", args.String("arg1"), args.String("arg2")))}
		}),
		prompt("test_prompt_with_embedded_resource", []string{"resourceUri"}, func(args madoguchi.Args) []madoguchi.Content {
			return []madoguchi.Content{
				embeddedText(args.String("resourceUri"), "Embedded resource content for testing."),
				madoguchi.Text("Please process the embedded resource above."),
			}
		}),
		prompt("test_prompt_with_image", nil, func(madoguchi.Args) []madoguchi.Content {
			return []madoguchi.Content{madoguchi.Image("image/png", pixel()), madoguchi.Text("Please analyze the image above.")}
		}),
	)
}
