// Package pdfium runs PDFium, compiled to WebAssembly, and reports what a file's pages hold.
// A call cannot be interrupted, so it belongs in a process that can be killed.
package pdfium

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"runtime"
	"strings"
	"syscall"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// maxMemory is all the memory that PDFium can address.
	maxMemory    = 320 << 20
	wasmPageSize = 64 << 10
	// scratchSize bounds the names, titles and URLs that are read.
	scratchSize = 16 << 10
)

// ErrStopped says that PDFium ran out of memory or crashed. The engine is of no further use.
var ErrStopped = errors.New("PDFium has stopped")

// Engine is one instance of PDFium. It is not safe for concurrent use.
//
// It calls the module's exports directly. go-pdfium's wrappers allocate for each result and keep a handle
// for each object that they ever return, which is too slow and too large for a call on each character.
type Engine struct {
	memory    mappedMemory
	lookUp    reflect.Value
	functions map[string]api.Function
	stack     [12]uint64
	// scratch is the address at which PDFium writes its results.
	scratch uint64
	// err is the first failure. Every later call does nothing and returns 0.
	err error
}

// Start compiles PDFium, or loads the compiled code from cacheDir.
func Start(cacheDir string) (*Engine, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(maxMemory / wasmPageSize)
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil { // without one, each start compiles
		config = config.WithCompilationCache(cache)
	}
	memory, err := mapMemory()
	if err != nil {
		return nil, fmt.Errorf("reserve memory for PDFium: %w", err)
	}
	ctx := experimental.WithCompilationWorkers(context.Background(), runtime.GOMAXPROCS(0))
	pool, err := webassembly.Init(webassembly.Config{
		Context: experimental.WithMemoryAllocator(ctx, memory), RuntimeConfig: config, MaxIdle: 1, MaxTotal: 1,
		FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard, // it sees no file of the host
	})
	if err != nil {
		return nil, fmt.Errorf("start PDFium: %w", err)
	}
	instance, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return nil, fmt.Errorf("start PDFium: %w", err)
	}
	// Fn is exported, but only reflection reaches it, since the type of its result is internal.
	lookUp := reflect.ValueOf(instance.GetImplementation()).MethodByName("Fn")
	e := &Engine{memory: memory, lookUp: lookUp, functions: map[string]api.Function{}}
	e.scratch = e.allocate(scratchSize)
	return e, e.err
}

// Err returns ErrStopped once PDFium has stopped. What was read since the last check is then incomplete.
func (e *Engine) Err() error { return e.err }

// call returns the 32 bits of a C function's result: a number, a truth value or an address.
func (e *Engine) call(name string, args ...uint64) uint64 {
	if e.err != nil {
		return 0
	}
	function := e.functions[name]
	if function == nil {
		results := e.lookUp.Call([]reflect.Value{reflect.ValueOf(name)})
		function = results[0].Interface().(api.Function) //nolint:forcetypeassert // wazero is the runtime
		e.functions[name] = function
	}
	copy(e.stack[:], args)
	if err := function.CallWithStack(context.Background(), e.stack[:]); err != nil {
		e.err = fmt.Errorf("%w in %s: %w", ErrStopped, name, err)
		return 0
	}
	return e.stack[0] & math.MaxUint32
}

// number calls a function that returns an int, which is -1 for a failure.
func (e *Engine) number(name string, args ...uint64) int {
	return int(api.DecodeI32(e.call(name, args...)))
}

// count calls a function that returns how many there are. A failure counts as none.
func (e *Engine) count(name string, args ...uint64) uint64 {
	return uint64(max(e.number(name, args...), 0))
}

func (e *Engine) allocate(size uint64) uint64 {
	address := e.call("malloc", size)
	if address == 0 && e.err == nil {
		e.err = fmt.Errorf("%w: no room for %d bytes", ErrStopped, size)
	}
	return address
}

// slot returns the address of the scratch area's i-th value of four bytes.
func (e *Engine) slot(i uint64) uint64 { return e.scratch + 4*i }

func (e *Engine) uintAt(i uint64) uint64 {
	return uint64(binary.LittleEndian.Uint32(e.memory[e.slot(i):]))
}

func (e *Engine) floatAt(i uint64) float64 { return finite(float64(api.DecodeF32(e.uintAt(i)))) }

// doubleAt reads slots i and i+1.
func (e *Engine) doubleAt(i uint64) float64 {
	return finite(math.Float64frombits(binary.LittleEndian.Uint64(e.memory[e.slot(i):])))
}

// finite replaces what cannot be a place or a size on a page.
func finite(value float64) float64 {
	if math.Abs(value) < 1e7 {
		return value
	}
	return 0
}

// bytes calls a function whose last arguments are a buffer and its size, and which returns the size that it needs.
// The result is valid until the next call, and is empty if it did not fit.
func (e *Engine) bytes(name string, args ...uint64) []byte {
	size := e.call(name, append(args, e.scratch, scratchSize)...)
	if size > scratchSize {
		return nil
	}
	return e.memory[e.scratch:][:size]
}

func (e *Engine) narrowString(name string, args ...uint64) string {
	return strings.TrimRight(string(e.bytes(name, args...)), "\x00")
}

func (e *Engine) wideString(name string, args ...uint64) string {
	return decodeUTF16(e.bytes(name, args...))
}

// longString is wideString for a text of any length.
func (e *Engine) longString(name string, args ...uint64) string {
	size := e.call(name, append(args, 0, 0)...)
	if size <= 2 {
		return ""
	}
	buffer := e.allocate(size)
	defer e.call("free", buffer)
	if e.call(name, append(args, buffer, size)...) != size {
		return ""
	}
	return decodeUTF16(e.memory[buffer:][:size])
}

// argument passes a short string to the next call.
func (e *Engine) argument(text string) uint64 {
	address := e.scratch + scratchSize/2
	copy(e.memory[address:], text+"\x00")
	return address
}

func decodeUTF16(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return strings.TrimRight(string(utf16.Decode(units)), "\x00")
}

// mappedMemory is PDFium's memory. It grows in place, where a slice would be copied, and costs only what is touched.
type mappedMemory []byte

func mapMemory() (mappedMemory, error) {
	return syscall.Mmap(-1, 0, maxMemory, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
}

func (m mappedMemory) Allocate(_, _ uint64) experimental.LinearMemory { return m }
func (m mappedMemory) Reallocate(size uint64) []byte                  { return m[:size] }
func (m mappedMemory) Free()                                          {}
