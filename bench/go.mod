module github.com/fetchmill/fetchmill/bench

go 1.26.0

require github.com/fetchmill/fetchmill v0.0.0

require (
	code.dny.dev/ssrf v0.3.0 // indirect
	github.com/alecthomas/kong v1.17.0 // indirect
	github.com/andybalholm/cascadia v1.3.5 // indirect
	github.com/bits-and-blooms/bitset v1.24.0 // indirect
	github.com/dustin/go-humanize v1.1.0 // indirect
	github.com/gabriel-vasile/mimetype v1.4.16 // indirect
	github.com/go-rod/rod v0.116.2 // indirect
	github.com/nlnwa/whatwg-url v0.6.2 // indirect
	github.com/ysmood/gson v0.7.3 // indirect
	golang.org/x/net v0.65.0 // indirect
	golang.org/x/text v0.45.0 // indirect
)

replace github.com/fetchmill/fetchmill => ..
