package child

import (
	"bufio"
	"cmp"
	"encoding/gob"
	"io"
)

// replyFollows is sent in the place of a percentage when the work is done.
const replyFollows = -1

// Message is a pointer to a request or a reply, which gob must be able to encode.
type Message interface {
	// Files points at the message's large parts. They follow it down the pipe as
	// they are: inside it, gob would copy them several times at each end.
	Files() []*[]byte
}

// send leaves m without its files. encoder writes to pipe.
func send(encoder *gob.Encoder, pipe io.Writer, m Message) error {
	var files [][]byte
	var sizes []int
	for _, file := range m.Files() {
		files, sizes = append(files, *file), append(sizes, len(*file))
		*file = nil
	}
	err := cmp.Or(encoder.Encode(m), encoder.Encode(sizes))
	for i := 0; i < len(files) && err == nil; i++ {
		_, err = pipe.Write(files[i])
	}
	return err
}

// receive needs a buffered pipe, or gob would add a buffer of its own and read
// past its part. decoder reads from pipe.
func receive(decoder *gob.Decoder, pipe *bufio.Reader, m Message) error {
	var sizes []int
	if err := cmp.Or(decoder.Decode(m), decoder.Decode(&sizes)); err != nil {
		return err
	}
	for i, file := range m.Files() {
		if sizes[i] == 0 {
			continue
		}
		*file = make([]byte, sizes[i])
		if _, err := io.ReadFull(pipe, *file); err != nil {
			return err
		}
	}
	return nil
}
