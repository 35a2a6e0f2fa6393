// Package bilingual holds the one type for text that exists in English and
// Japanese.
//
// Code that does not know its reader returns a [Text], or an error made by
// [Error]. The code that faces the reader chooses the wording, with [Text.In]
// or with the Sprintf and Errorf methods of madoguchi.Language.
package bilingual

import (
	"errors"
	"fmt"
)

// Text is one message in both languages.
type Text struct{ EN, JA string }

// Language chooses between two wordings. madoguchi.Language is one.
type Language interface {
	Pick(english, japanese string) string
}

// In returns the wording for a language.
func (t Text) In(language Language) string { return language.Pick(t.EN, t.JA) }

// Sprintf formats the same arguments in both languages. An argument that is
// itself a Text, or an error from Error, appears in the matching language.
func Sprintf(en, ja string, args ...any) Text {
	enArgs, jaArgs := make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Text:
			enArgs[i], jaArgs[i] = arg.EN, arg.JA
		case error:
			text := Of(arg)
			enArgs[i], jaArgs[i] = errors.New(text.EN), errors.New(text.JA)
		default:
			enArgs[i], jaArgs[i] = arg, arg
		}
	}
	// Errorf, so that a format may use %w.
	return Text{fmt.Errorf(en, enArgs...).Error(), fmt.Errorf(ja, jaArgs...).Error()}
}

type textError struct{ text Text }

func (e textError) Error() string { return e.text.EN }

// Error returns an error that reads as English and also carries Japanese.
// The arguments are those of Sprintf.
func Error(en, ja string, args ...any) error {
	return textError{Sprintf(en, ja, args...)}
}

// Of returns both wordings of err. An error that did not come from Error has
// the same wording twice.
func Of(err error) Text {
	if e, ok := errors.AsType[textError](err); ok {
		return e.text
	}
	return Text{err.Error(), err.Error()}
}
