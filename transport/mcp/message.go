package mcp

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/madoguchi-mcp/madoguchi/internal/base/wire"
)

const (
	metaPrefix = "io.modelcontextprotocol/"
	maxBatch   = 50
)

// message is one JSON-RPC message. Its members are raw JSON that points into the
// input, and nil when absent. Only those that a call needs are picked out; the
// other methods decode params themselves.
type message struct {
	jsonrpc, id, method, params, result, error []byte

	// From params.
	name, uri, taskID, arguments, inputResponses, requestState, meta []byte

	// From params._meta.
	version, capabilities, logLevel, progressToken, claimedUser []byte

	repeated bool // one of the members above came twice
}

// parser reads a message in one pass, without allocating.
type parser struct {
	decoder jsontext.Decoder
	source  bytes.Buffer // the decoder reads a Buffer in place
	data    []byte
}

type parserPool struct{ sync.Pool }

// open returns a parser of data, to be handed back to close.
func (pool *parserPool) open(data []byte) *parser {
	p, ok := pool.Get().(*parser)
	if !ok {
		p = new(parser)
	}
	p.data, p.source = data, *bytes.NewBuffer(data)
	// The core reports repeated arguments and broken escapes, in words that a model can act on.
	p.decoder.Reset(&p.source, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return p
}

func (pool *parserPool) close(p *parser) {
	p.data, p.source = nil, bytes.Buffer{}
	pool.Put(p)
}

// parse fills m from data. After an error, m.id is nil unless it can be echoed.
func (pool *parserPool) parse(data []byte, m *message) *rpcError {
	p := pool.open(data)
	defer pool.close(p)
	if err := p.finish(p.object(m, (*parser).envelopeMember)); err != nil {
		m.id = nil
		return parseError(err)
	}
	if m.isResponse() {
		return nil
	}
	hasID := m.id != nil
	if !isID(m.id) || !utf8.Valid(m.id) {
		m.id = nil
	}
	switch {
	case !utf8.Valid(data):
		return parseError(errors.New("the text is not UTF-8"))
	case hasID && m.id == nil:
		return invalidRequest("id must be a string or an integer")
	case string(wire.Unquote(m.jsonrpc)) != "2.0":
		return invalidRequest(`a message is an object with "jsonrpc":"2.0"`)
	case !isString(m.method):
		return invalidRequest("method must be a string")
	case m.repeated:
		return invalidRequest("a member is repeated")
	}
	return nil
}

// leadingID returns the id of a request of which only the start was kept, if it lies in that part.
func (pool *parserPool) leadingID(start []byte) []byte {
	p := pool.open(start)
	defer pool.close(p)
	var m message
	_ = p.object(&m, (*parser).envelopeMember) // it ends where the text was cut
	if m.method == nil || !isID(m.id) || !utf8.Valid(m.id) {
		return nil
	}
	return m.id
}

// split returns the elements of a batch.
func (pool *parserPool) split(data []byte) ([][]byte, *rpcError) {
	p := pool.open(data)
	defer pool.close(p)
	var elements [][]byte
	_, err := p.decoder.ReadToken()
	for err == nil && p.decoder.PeekKind() != ']' {
		if len(elements) == maxBatch {
			return nil, invalidRequest("a batch holds at most " + strconv.Itoa(maxBatch) + " messages")
		}
		var element []byte
		element, err = p.value()
		elements = append(elements, element)
	}
	if err == nil {
		_, err = p.decoder.ReadToken()
	}
	if err = p.finish(err); err != nil {
		return nil, parseError(err)
	}
	if len(elements) == 0 {
		return nil, invalidRequest("the batch is empty")
	}
	return elements, nil
}

func (p *parser) finish(err error) error {
	if err == nil && len(trimSpace(p.data[p.decoder.InputOffset():])) > 0 {
		return errors.New("more text follows the message")
	}
	return err
}

func (p *parser) value() ([]byte, error) {
	value, err := p.decoder.ReadValue()
	end := int(p.decoder.InputOffset())
	return p.data[end-len(value) : end : end], err
}

// object calls member for each name of the next value, or skips the value if it is no object.
func (p *parser) object(m *message, member func(p *parser, m *message, name []byte) error) error {
	if p.decoder.PeekKind() != '{' {
		_, err := p.value()
		return err
	}
	_, err := p.decoder.ReadToken()
	for err == nil && p.decoder.PeekKind() != '}' {
		var name []byte
		if name, err = p.value(); err == nil {
			err = member(p, m, wire.Unquote(name))
		}
	}
	if err == nil {
		_, err = p.decoder.ReadToken()
	}
	return err
}

// keep stores the next value in *field, after reading its members if member is not nil.
func (p *parser) keep(m *message, field *[]byte, member func(*parser, *message, []byte) error) (err error) {
	m.repeated = m.repeated || *field != nil
	if member == nil {
		*field, err = p.value()
		return err
	}
	start := p.decoder.InputOffset()
	err = p.object(m, member)
	*field = bytes.TrimLeft(p.data[start:p.decoder.InputOffset()], ": \t\r\n")
	return err
}

func (p *parser) envelopeMember(m *message, name []byte) error {
	switch string(name) {
	case "jsonrpc":
		return p.keep(m, &m.jsonrpc, nil)
	case "id":
		return p.keep(m, &m.id, nil)
	case "method":
		return p.keep(m, &m.method, nil)
	case "params":
		return p.keep(m, &m.params, (*parser).paramsMember)
	case "result":
		return p.keep(m, &m.result, nil)
	case "error":
		return p.keep(m, &m.error, nil)
	}
	return p.decoder.SkipValue()
}

func (p *parser) paramsMember(m *message, name []byte) error {
	switch string(name) {
	case "name":
		return p.keep(m, &m.name, nil)
	case "arguments":
		return p.keep(m, &m.arguments, nil)
	case "_meta":
		return p.keep(m, &m.meta, (*parser).metaMember)
	case "uri":
		return p.keep(m, &m.uri, nil)
	case "taskId":
		return p.keep(m, &m.taskID, nil)
	case "inputResponses":
		return p.keep(m, &m.inputResponses, nil)
	case "requestState":
		return p.keep(m, &m.requestState, nil)
	}
	return p.decoder.SkipValue()
}

func (p *parser) metaMember(m *message, name []byte) error {
	switch string(name) {
	case metaPrefix + "protocolVersion":
		return p.keep(m, &m.version, nil)
	case metaPrefix + "clientCapabilities":
		return p.keep(m, &m.capabilities, nil)
	case metaPrefix + "logLevel":
		return p.keep(m, &m.logLevel, nil)
	case "openai/subject":
		return p.keep(m, &m.claimedUser, nil)
	case "progressToken":
		return p.keep(m, &m.progressToken, nil)
	}
	return p.decoder.SkipValue()
}

func (m *message) isResponse() bool { return m.method == nil && (m.result != nil || m.error != nil) }

func (m *message) is(method string) bool { return string(wire.Unquote(m.method)) == method }

func isString(raw []byte) bool { return len(raw) > 0 && raw[0] == '"' }
func isObject(raw []byte) bool { return len(raw) > 0 && raw[0] == '{' }
func isArray(raw []byte) bool  { return len(raw) > 0 && raw[0] == '[' }

// isAbsent counts null as absent, as some clients send it for what they leave out.
func isAbsent(raw []byte) bool { return len(raw) == 0 || raw[0] == 'n' }

// isID reports whether raw is a string or an integer, of any size.
func isID(raw []byte) bool {
	if len(raw) == 0 || raw[0] != '-' && (raw[0] < '0' || raw[0] > '9') {
		return isString(raw)
	}
	if !bytes.ContainsAny(raw, ".eE") {
		return true
	}
	number, err := strconv.ParseFloat(string(raw), 64)
	return err == nil && number == math.Trunc(number)
}

func trimSpace(data []byte) []byte { return bytes.Trim(data, " \t\r\n") }

// trimMessage drops the blanks around a message, and the BOM that Windows tools put before it.
func trimMessage(data []byte) []byte { return trimSpace(bytes.TrimPrefix(data, []byte("\uFEFF"))) }
